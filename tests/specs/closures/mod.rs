mod control;
mod helpers;
mod library;
mod lookalikes;
mod operators;
mod options;
mod rows;
mod structs;
