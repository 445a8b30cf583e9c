use colure::prelude::*;
use colure::{ErrorKind, Quarantined, Threshold};
use colure_tests::pipeline::same_rows;
use colure_tests::{Table, on_both};

use super::{Order, orders};

#[test]
fn rules_split_count_and_gate() {
    let table = Table::of(&orders());
    let broken = |r: &Order| {
        let verdicts = [("sold", r.quantity > 0), ("it's `known`", r.customer.is_some())];
        verdicts
            .into_iter()
            .filter(|(_, holds)| !holds)
            .map(|(name, _)| name.to_owned())
            .collect::<Vec<_>>()
    };
    let (good, bad): (Vec<_>, Vec<_>) = orders().into_iter().partition(|r| broken(r).is_empty());
    let bad: Vec<_> =
        bad.into_iter().map(|row| Quarantined { broken: broken(&row), row }).collect();
    on_both(async |session| {
        let orders = table.read::<Order>(&session).await;
        let rules = query!(
            orders
                .rules()
                .rule("sold", |r| r.quantity > 0)
                .rule("it's `known`", |r| r.customer.is_some())
        );
        let (valid, quarantined) = rules.split();
        assert!(same_rows(&good, &valid.collect().await.unwrap(), false));
        assert!(same_rows(&bad, &quarantined.collect().await.unwrap(), false));

        let report = rules.gate(Threshold::Rows(bad.len())).await.unwrap();
        assert_eq!((report.rows, report.quarantined), (40, bad.len()));
        assert_eq!(report.broken, [("sold".to_owned(), 14), ("it's `known`".to_owned(), 8)]);
        let error = rules.gate(Threshold::Fraction(0.1)).await.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Quality && error.to_string().contains("sold: 14"),
            "{error}"
        );
        assert_eq!(
            rules.gate(Threshold::Fraction(5.0)).await.unwrap_err().kind(),
            ErrorKind::Limit
        );

        let none = query!(orders.filter(|r| r.id < 0).rules().rule("sold", |r| r.quantity > 0));
        assert_eq!(none.gate(Threshold::Fraction(0.0)).await.unwrap().rows, 0);
        let failing = query!(
            orders.rules().rule("sold", |r| r.quantity > 0).rule("ratio", |r| 12 / r.quantity > 0)
        );
        assert_eq!(failing.report().await.unwrap_err().kind(), ErrorKind::Panic);
        assert_eq!(failing.split().1.count().await.unwrap_err().kind(), ErrorKind::Panic);
        assert_eq!(orders.rules().split().1.count().await.unwrap(), 0);
    });
}
