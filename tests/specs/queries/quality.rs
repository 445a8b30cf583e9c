use colure::prelude::*;
use colure::{ErrorKind, Quarantined, Threshold};
use colure_tests::pipeline::same_rows;
use colure_tests::{Table, on_both};

use super::{Customer, Order, customers, orders};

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

#[test]
fn a_key_is_unique_and_exists_elsewhere() {
    let (table, known) = (Table::scattered(&orders()), Table::of(&customers()));
    let key = |r: &Order| (r.quantity, r.day);
    let broken = |r: &Order| {
        let verdicts = [
            ("unique", orders().iter().filter(|other| key(other) == key(r)).count() == 1),
            ("known", customers().iter().any(|c| c.id == r.customer)),
            ("sold", r.quantity > 0),
            ("one of a pair", r.id >= 20),
        ];
        Vec::from_iter(
            verdicts.into_iter().filter(|(_, holds)| !holds).map(|(name, _)| name.to_owned()),
        )
    };
    let (good, bad): (Vec<_>, Vec<_>) = orders().into_iter().partition(|r| broken(r).is_empty());
    let bad: Vec<_> =
        bad.into_iter().map(|row| Quarantined { broken: broken(&row), row }).collect();
    assert!(!good.is_empty());
    on_both(async |session| {
        let (orders, customers) =
            (table.read::<Order>(&session).await, known.read::<Customer>(&session).await);
        let rules = query!(
            orders
                .sort_by_key(|r| r.id)
                .rules()
                .unique("unique", |r| (r.quantity, r.day))
                .exists_in("known", &customers, |r| r.customer, |c| c.id)
                .rule("sold", |r| r.quantity > 0)
                .unique("one of a pair", |r| if r.id < 20 { r.id / 2 } else { r.id })
        );
        let (valid, quarantined) = rules.split();
        assert!(same_rows(&good, &valid.collect().await.unwrap(), true));
        assert!(same_rows(&bad, &quarantined.collect().await.unwrap(), true));
        let report = rules.report().await.unwrap();
        assert_eq!((report.rows, report.quarantined, report.broken[3].1), (40, bad.len(), 20));

        let elsewhere =
            known.read::<Customer>(&colure_tests::fresh_session(session.engine()).await).await;
        let rules = query!(orders.rules().exists_in("known", &elsewhere, |r| r.customer, |c| c.id));
        assert_eq!(rules.report().await.unwrap_err().kind(), ErrorKind::Analysis);
    });
}
