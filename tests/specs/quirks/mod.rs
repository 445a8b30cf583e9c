//! A probe of the bare engine for each flag in `runtime/src/capabilities`, in a file and a spec of
//! the same names. A spec fails if an engine has the flag and does not show the difference, which
//! means that a workaround can go. It also fails if an engine shows it and lacks the flag.

/// Declares probes. Each is a flag's name and its steps, which are functions of a [`Bare`] engine.
///
/// - `step` prepares something, and must succeed.
/// - `step => a else b` must end as `a` on an engine with the flag, and as `b` on any other.
/// - `step => a` runs only on an engine with the flag.
///
/// `flag on Spark:` leaves out the other engine, where the question has no meaning or needs a jar.
/// `flag unless other:` leaves out the engines that have the flag `other`.
macro_rules! quirks {
    ($($flag:ident $(on $engine:ident)? $(unless $other:ident)?: $(
        $step:ident($($argument:expr),*)
        $(=> $with:ident($($a:expr)?) $(else $without:ident($($b:expr)?))?)?
    ),+;)*) => {$(
        #[test]
        fn $flag() {
            use $crate::quirks::{Capabilities, Probe, outcomes::*};
            let elses: &[&str] = &[$($($(stringify!($without),)?)?)+];
            let applies = |engine: Capabilities| {
                (engine.$flag() || !elses.is_empty())
                    $(&& engine.engine() == colure_runtime::Engine::$engine)?
                    $(&& !engine.$other())?
            };
            Probe::run(Capabilities::$flag, applies, async |probe| {$(
                let outcomes = vec![$($with($($a)?) $(, $without($($b)?))?)?];
                let step = $step(&probe.engine, $($argument),*);
                probe.check(stringify!($step($($argument),*)), step, &outcomes).await;
            )+});
        }
    )*};
}

mod bare;
mod coverage;
mod expressions;
mod outcomes;
mod protocol;
mod reading;
mod steps;
mod streams;
mod writing;

use bare::{Answer, Bare};
use colure_runtime::Capabilities;
use colure_tests::{on_both, url};
use outcomes::Outcome;

struct Probe {
    engine: Bare,
    capabilities: Capabilities,
    has_flag: bool,
}

impl Probe {
    fn run(
        flag: fn(Capabilities) -> bool,
        applies: impl Fn(Capabilities) -> bool,
        steps: impl AsyncFn(&Self),
    ) {
        on_both(async |session| {
            let capabilities = session.capabilities();
            if !applies(capabilities) {
                return;
            }
            let engine = Bare::new(url(session.engine()));
            let probe = Self { engine, capabilities, has_flag: flag(capabilities) };
            steps(&probe).await;
            // An older Spark cannot release a session.
            probe.engine.release().await.ok();
        });
    }

    async fn check(&self, text: &str, step: impl Future<Output = Answer>, outcomes: &[Outcome]) {
        let (outcome, problem) = match (outcomes, self.has_flag) {
            ([], _) => (&outcomes::works(), "cannot prepare the probe"),
            ([with, ..], true) => (with, "may no longer need this flag"),
            ([_, without], false) => (without, "may need this flag"),
            (_, false) => return,
        };
        let (engine, answer) = (self.capabilities, step.await);
        assert!(outcome.fits(&answer), "{engine} {problem}: {text}\n{outcome:?}, but {answer:?}");
    }
}
