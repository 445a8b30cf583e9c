mod closures;
mod codec;
mod connection;
