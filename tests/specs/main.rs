mod closures;
mod codec;
mod connection;
mod numbers;
