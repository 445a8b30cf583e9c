mod random;
mod rounding;
