use colure::prelude::*;

fn job(ticks: TypedDataset<f64>) {
    let _ = query!(ticks.join_as_of(&ticks, |t| ((), *t), |t| ((), *t), colure::AsOf::backward()));
}

fn main() {}
