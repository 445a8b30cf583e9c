mod control;
mod helpers;
mod lookalikes;
mod operators;
mod options;
mod rows;
mod structs;
