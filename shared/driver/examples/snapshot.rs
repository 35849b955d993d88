//! Times a read of every widget of an application, and prints the median as JSON.
//!
//! Usage: `snapshot COMMAND [ARGUMENT...]`

use std::time::Instant;

use restring_driver::{App, Desktops, DriverError};

const RUNS: usize = 5;

#[tokio::main]
async fn main() -> Result<(), DriverError> {
    let desktops = Desktops::new(1);
    let mut session = desktops.start(&App { command: std::env::args().skip(1).collect(), ..App::default() }).await?;
    let nodes = session.survey().await?.nodes().count();
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        session.survey().await?;
        times.push(start.elapsed());
    }
    times.sort();
    println!(r#"{{"snapshot": {}, "nodes": {nodes}}}"#, times[RUNS / 2].as_secs_f64() * 1000.0);
    session.finish().await;
    desktops.shut_down().await;
    Ok(())
}
