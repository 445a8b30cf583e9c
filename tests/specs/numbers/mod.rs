mod decimals;
mod float_text;
mod floats;
mod integers;
mod random;
mod rounding;
