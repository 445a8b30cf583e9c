mod decimals;
mod floats;
mod integers;
mod random;
mod rounding;
