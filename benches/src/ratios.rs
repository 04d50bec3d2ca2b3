//! Ratios that hold on a noisy machine. Criterion times one engine after another, so a busy
//! neighbour can slow one and spare the next. Here the engines take short turns.

use std::time::{Duration, Instant};

const ROUNDS: usize = 2000;
const TURN: Duration = Duration::from_micros(200);

fn time(work: &dyn Fn(), calls: u32) -> Duration {
    let start = Instant::now();
    (0..calls).for_each(|_| work());
    start.elapsed()
}

/// Prints each engine's median time a call, and its ratio to the first engine's.
pub fn report(title: &str, engines: &[(&str, &dyn Fn())]) {
    if !std::env::args().any(|argument| argument == "ratios-only") {
        return;
    }
    let calls_in_a_turn = |work| (TURN.div_duration_f64(time(work, 200) / 200) as u32).max(1);
    let calls = Vec::from_iter(engines.iter().map(|engine| calls_in_a_turn(engine.1)));
    let mut times = vec![Vec::with_capacity(ROUNDS); engines.len()];
    for _ in 0..ROUNDS {
        for ((engine, &calls), times) in engines.iter().zip(&calls).zip(&mut times) {
            times.push(time(engine.1, calls).as_secs_f64() * 1e9 / f64::from(calls));
        }
    }
    let median = |mut times: Vec<f64>| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1;
    let medians = Vec::from_iter(times.into_iter().map(median));
    println!("{title}, taking turns");
    for ((engine, _), median) in engines.iter().zip(&medians) {
        println!("  {engine:<20} {median:>8.0} ns {:>7.2}", median / medians[0]);
    }
}

/// Times the engines in turns, or through Criterion.
pub fn measure(criterion: &mut criterion::Criterion, title: &str, engines: &[(&str, &dyn Fn())]) {
    report(title, engines);
    let mut group = criterion.benchmark_group(title);
    for &(engine, work) in engines {
        group.bench_function(engine, |bencher| bencher.iter(work));
    }
    group.finish();
}
