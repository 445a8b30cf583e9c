mod control;
mod helpers;
mod operators;
mod options;
mod structs;
