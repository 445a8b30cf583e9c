mod closures;
mod codec;
mod collections;
mod connection;
mod numbers;
mod time;
mod queries;
mod text;
