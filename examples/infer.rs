//! Prints the Rust source of a row type for a file, a folder or a table, and its first rows.
//!
//!     cargo run --example infer -- sales.csv
//!     cargo run --example infer -- --format csv export.dat
//!     SPARK_REMOTE=sc://host cargo run --example infer -- --table shop.sales

use std::process::ExitCode;

use colure::{Inferred, Result, Session};

const USAGE: &str = "usage: infer PATH | infer --format NAME PATH | infer --table NAME";

#[tokio::main]
async fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match infer(&Vec::from_iter(arguments.iter().map(String::as_str))).await {
        Ok(Some(inferred)) => {
            println!("{inferred}");
            return ExitCode::SUCCESS;
        }
        Ok(None) => eprintln!("{USAGE}"),
        Err(error) => eprintln!("{error}"),
    }
    ExitCode::FAILURE
}

/// `None` if the arguments make no sense.
async fn infer(arguments: &[&str]) -> Result<Option<Inferred>> {
    let reader = async || Session::from_env().await.map(|session| session.read());
    Ok(Some(match *arguments {
        ["--table", name] => reader().await?.infer_table(name).await?,
        ["--format", name, path] => reader().await?.infer_format(name, path).await?,
        [path] if !path.starts_with('-') => reader().await?.infer(path).await?,
        _ => return Ok(None),
    }))
}
