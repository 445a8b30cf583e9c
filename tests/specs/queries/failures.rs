use colure::prelude::*;
use colure::{ErrorKind, NotOption};
use colure_tests::{Table, block_on, fresh_session, on_both, pipeline};
use futures::TryStreamExt;

use super::{Order, orders};

fn sold() -> Vec<i32> {
    orders().iter().filter(|r| r.quantity != 0).map(|r| r.id).collect()
}

#[test]
fn a_row_that_a_filter_drops_never_fails_later() {
    pipeline!(Rows, [o = orders()], o.filter(|r| r.quantity != 0).filter(|r| 12 / r.quantity > 3));
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity != 0)
            .map(|r| (r.id, 12 / r.quantity))
            .filter(|r| r.1 > 3)
            .sort_by_key(|r| r.1)
            .skip(1)
            .aggregate(|rows| rows.len())
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity != 0)
            .group_by(|r| 12 / r.quantity)
            .map_groups(|k, rows| (k, rows.len()))
            .filter(|r| r.0 > 3)
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity != 0)
            .join(&o, |a| 12 / a.quantity, |b| b.id)
            .map(|(a, b)| (a.id, b.id))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity != 0)
            .map(|r| 12 / r.quantity)
            .union(&o.map(|r| r.id))
            .filter(|n| *n > 3)
    );
}

#[test]
fn a_narrow_projection_is_not_computed_before_its_filter_or_limit() {
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity != 0).map(|r| (r.id / r.quantity + r.weight as i32, r.quantity))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity != 0)
            .group_by(|r| r.quantity)
            .map_groups(|_, rows| rows.iter().map(|r| r.id / r.quantity + r.weight as i32).max())
    );
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| -r.quantity)
            .take(3)
            .map(|r| 12 / r.quantity + (r.id as f64 * r.weight * 0.0) as i32)
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.sort_by_key(|r| -r.quantity).take(3).aggregate(|rows| rows
            .iter()
            .map(|r| 12 / r.quantity + (r.id as f64 * r.weight * 0.0) as i32)
            .max())
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.semi_join(&s, |o| o.id, |s| *s).map(|r| (r.weight as i32 / r.quantity, r.id))
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.join(&s, |o| o.id, |s| *s).map(|(r, _)| (r.weight as i32 / r.quantity, r.id))
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.cross_join(&s)
            .filter(|(o, s)| o.id >= *s && o.id <= *s)
            .map(|(r, _)| r.weight as i32 / r.quantity)
    );
}

#[test]
fn a_row_that_a_join_drops_never_fails_later() {
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.join(&s, |o| o.id, |s| *s).filter(|(o, _)| 12 / o.quantity > 3)
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        s.join(&o.semi_join(&s, |o| o.id, |s| *s), |s| *s, |o| 12 / o.quantity)
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.semi_join(&s, |o| o.id, |s| *s).left_join(&s, |o| 12 / o.quantity, |s| *s)
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.join(&s, |o| o.id, |s| *s).join(&s.filter(|s| *s == 4), |(o, _)| 12 / o.quantity, |s| *s)
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.semi_join(&s, |o| o.id, |s| *s).filter(|o| 12 / o.quantity > 3).join(
            &s,
            |o| (o.id % 2, o.id),
            |s| (1, *s)
        )
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.semi_join(&s, |o| o.id, |s| *s).filter(|o| 12 / o.quantity > 3).join(&s, |_| (), |_| ())
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.left_join_if(&s, |o| o.id, |s| *s, |o, _| 12 / o.quantity > 3)
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        s.anti_join_if(&o, |s| *s, |o| o.id, |_, o| 12 / o.quantity > 3)
    );
    pipeline!(
        Sorted,
        [o = orders(), s = sold()],
        o.semi_join(&s, |o| o.id, |s| *s).sort_by_key(|o| (12 / o.quantity, o.id)).skip(2).take(3)
    );
    pipeline!(
        Rows,
        [o = orders(), s = sold()],
        o.semi_join(&s, |o| o.id, |s| *s)
            .window(|o| 12 / o.quantity, |o| o.id)
            .map(|o, w| (o.quantity, w.rank()))
            .filter(|r| r.0 > 1)
    );
}

#[test]
fn no_later_step_hides_a_failing_predicate_or_key() {
    pipeline!(Fails, [o = orders()], o.filter(|r| 12 / r.quantity > 99));
    pipeline!(Fails, [o = orders()], o.map(|r| 12 / r.quantity).filter(|n| *n > 99));
    pipeline!(
        Fails,
        [o = orders()],
        o.map(|r| {
            assert!(r.quantity != 0, "none sold");
            r.id
        })
        .filter(|id| *id < 0)
    );
    pipeline!(
        Fails,
        [o = orders()],
        o.filter(|r| 12 / r.quantity > 99).group_by(|r| r.id).map_groups(|id, _| id)
    );
    pipeline!(
        Fails,
        [o = orders()],
        o.group_by(|r| 12 / r.quantity).map_groups(|key, _| key).filter(|key| *key == 4)
    );
    pipeline!(Fails, [o = orders()], o.sort_by_key(|r| std::cmp::Reverse(12 / r.quantity)).take(1));
    pipeline!(Fails, [o = orders()], o.sort_by_key(|r| 12 / r.quantity).skip(20));
    pipeline!(
        Fails,
        [o = orders()],
        o.flat_map(|r| if 12 / r.quantity > 99 { vec![1] } else { vec![] })
    );
    pipeline!(Fails, [o = orders()], o.filter_map(|r| (12 / r.quantity > 99).then_some(1)));
    pipeline!(Fails, [o = orders()], o.map(|r| 12 / r.quantity).distinct());
    pipeline!(Fails, [o = orders()], o.union(&o.filter(|r| 12 / r.quantity > 99)));
    pipeline!(Fails, [o = orders()], o.join(&o, |a| 12 / a.quantity, |b| b.id));
    pipeline!(
        Fails,
        [o = orders()],
        o.anti_join(&o.filter(|b| 12 / b.quantity > 99), |a| a.id, |b| b.id)
    );
    pipeline!(
        Fails,
        [o = orders()],
        o.anti_join(&o.filter(|b| b.id < 0), |a| 12 / a.quantity, |b| b.id)
    );
    pipeline!(
        Fails,
        [o = orders()],
        o.semi_join_if(&o, |a| a.id, |b| b.id, |_, b| 12 / b.quantity > 99)
    );
    pipeline!(
        Fails,
        [o = orders()],
        o.window(|_| (), |r| 12 / r.quantity).map(|_, w| w.rank()).filter(|rank| *rank > 99)
    );
    pipeline!(Fails, [o = orders()], o.filter(|_| panic!("always")));
}

#[test]
fn an_aggregate_fails_only_where_rust_computes_it() {
    pipeline!(
        FailsToCollect,
        [o = orders()],
        o.aggregate(|rows| rows.iter().map(|r| 12 / r.quantity).count())
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.aggregate(|rows| rows.iter().filter(|r| r.quantity != 0).map(|r| 12 / r.quantity).max())
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.quantity).map_groups(|q, rows| if q == 0 {
            0
        } else {
            rows.iter().map(|r| 12 / r.quantity).sum()
        })
    );
    pipeline!(
        FailsToCollect,
        [o = orders()],
        o.group_by(|r| r.quantity).map_groups(|q, rows| if q > 0 {
            0
        } else {
            rows.iter().map(|r| 12 / r.quantity).sum()
        })
    );
}

#[test]
fn a_failure_names_the_operations_line() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let orders = table.read::<Order>(&session).await;
        let line = line!();
        let failing = query!(orders.map(|r| {
            let large = i32::MAX - 5;
            large + r.id
        }));
        let error = failing.collect().await.unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("attempt to add with overflow at {}:{}", file!(), line + 3)
        );
    });
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Place<City> {
    city: City,
}

#[derive(Row, Debug, Clone, PartialEq)]
struct Loose<N, City> {
    id: i32,
    n: N,
    addr: Place<City>,
    list: Vec<N>,
}

#[test]
fn a_null_element_is_found_beside_any_other() {
    fn check<T: Row + Clone + Default + NotOption>() {
        let table = Table::of(&[(vec![Some(T::default()), None],)]);
        on_both(async |session| {
            let stored = table.read::<(Vec<T>,)>(&session).await.to_arrow();
            let error = stored.try_collect::<Vec<_>>().await.unwrap_err();
            assert!(error.to_string().contains("`_1[]` holds a NULL"), "{error}");
        });
    }
    check::<i8>();
    check::<u64>();
    check::<f32>();
    check::<f64>();
    check::<Decimal>();
    check::<String>();
    check::<NaiveDate>();
    check::<bool>();
}

#[test]
fn a_null_in_a_required_field_is_an_error_that_names_it() {
    let row = |id, n, city: Option<&str>| Loose {
        id,
        n,
        addr: Place { city: city.map(String::from) },
        list: vec![n],
    };
    let table =
        Table::of(&[row(1, Some(1), Some("a")), row(2, None, Some("b")), row(3, Some(3), None)]);
    on_both(async |session| {
        let rows = table.read::<Loose<i32, String>>(&session).await;
        let failures = [
            ("`n`", query!(rows.filter(|r| r.n > 1)).count().await.map(drop)),
            ("`n`", query!(rows.map(|r| r.n)).collect().await.map(drop)),
            ("`n`", query!(rows.filter(|r| r.id == 2)).collect().await.map(drop)),
            (
                "`n`",
                query!(rows.aggregate(|rows| rows.iter().map(|r| r.n).sum::<i32>()))
                    .collect()
                    .await
                    .map(drop),
            ),
            (
                "`n`",
                query!(rows.group_by(|r| r.n).map_groups(|n, _| n).filter(|n| *n == 1))
                    .count()
                    .await
                    .map(drop),
            ),
            ("`n`", query!(rows.join(&rows, |a| a.id, |b| b.n)).count().await.map(drop)),
            (
                "`n`",
                query!(
                    rows.join(&rows, |a| a.id, |b| b.id)
                        .filter(|(a, b)| a.id == 1 && b.n == 5 || a.id == 2 && b.n == 6)
                )
                .count()
                .await
                .map(drop),
            ),
            ("`addr.city`", query!(rows.filter(|r| r.addr.city == "a")).count().await.map(drop)),
            ("`list[]`", query!(rows.flat_map(|r| r.list)).collect().await.map(drop)),
            (
                "`list[]`",
                query!(rows.flat_map(|r| r.list).filter(|n| *n > 9)).count().await.map(drop),
            ),
            (
                "`list[]`",
                query!(rows.flat_map(|r| r.list.into_iter().filter(|n| *n > 9)))
                    .count()
                    .await
                    .map(drop),
            ),
            ("`list[]`", query!(rows.filter(|r| r.list.contains(&0))).count().await.map(drop)),
        ];
        for (index, (column, outcome)) in failures.into_iter().enumerate() {
            let error = outcome.unwrap_err();
            let is_named = error.to_string().contains(column)
                || index == 2 && error.to_string().contains("`list[]`");
            assert!(error.kind() == ErrorKind::UnexpectedNull && is_named, "{index}: {error}");
        }
        assert_eq!(query!(rows.filter(|r| r.id == 1)).collect().await.unwrap().len(), 1);
        assert_eq!(query!(rows.map(|r| r.id)).count().await.unwrap(), 3);
    });
}

#[test]
fn session_settings_change_no_answer() {
    #[derive(Row, Debug, PartialEq)]
    struct Mixed {
        #[row(rename = "ID")]
        id: i32,
        quantity: i32,
    }
    let table = Table::of(&orders());
    for engine in [colure::Engine::Sail, colure::Engine::Spark] {
        for (key, value) in [
            ("spark.sql.ansi.enabled", "false"),
            ("spark.sql.caseSensitive", "true"),
            ("spark.sql.decimalOperations.allowPrecisionLoss", "false"),
        ] {
            block_on(async {
                let session = fresh_session(engine).await;
                session.set_config(key, value).await.unwrap();
                let cases = [
                    colure::testing::case!(|r: &Order| (r.id * 100_000_000, 7 / r.quantity)),
                    colure::testing::case!(|r: &Order| (
                        r.weight / 0.0,
                        (r.weight * 1e19) as i64,
                        r.amount * r.amount * r.amount
                    )),
                ];
                let agreements =
                    colure::testing::check(&table.read(&session).await, &cases).await.unwrap();
                assert!(
                    agreements[0].panics > 0 && agreements[1].values == 40,
                    "{key}: {agreements:?}"
                );
                let first = query!(table.read::<Mixed>(&session).await.filter(|r| r.id == 1))
                    .first()
                    .await
                    .unwrap();
                assert_eq!(first, Some(Mixed { id: 1, quantity: 0 }));
            });
        }
    }
}

#[test]
fn an_empty_join_without_a_key_fails_no_closure() {
    pipeline!(
        Empty,
        [o = orders(), s = sold()],
        o.semi_join_if(&s, |_| (), |_| (), |o, s| o.id > *s + 999)
            .map(|_| -> i32 { panic!("always") })
    );
    pipeline!(
        Empty,
        [o = orders(), s = sold()],
        o.semi_join_if(&s.filter(|s| *s < 0), |_| (), |_| (), |o, s| o.id > *s)
            .filter(|_| panic!("always"))
    );
}

#[test]
fn a_negative_zero_that_a_column_would_hide_from_format_is_an_error() {
    let table = Table::of(&[(1, dec!(0)), (2, dec!(3))]);
    on_both(async |session| {
        let negated =
            query!(table.read::<(i32, Decimal)>(&session).await.map(|(_, amount)| -amount));
        let mut direct = query!(negated.map(|x| format!("{x:.1}"))).collect().await.unwrap();
        direct.sort();
        assert_eq!(direct, ["-0.0", "-3.0"]);
        for stored in [negated.distinct(), (*negated.cache().await.unwrap()).distinct()] {
            assert_eq!(stored.collect().await.unwrap().len(), 2);
            let shown = query!(stored.map(|x| format!("{x:.1}")));
            let folder = tempfile::tempdir().unwrap();
            let written = shown.write().parquet(folder.path().join("shown")).await;
            for error in [shown.collect().await.unwrap_err(), written.unwrap_err()] {
                assert_eq!(error.kind(), ErrorKind::Value, "{error}");
                assert!(error.to_string().contains("negative zero"), "{error}");
            }
        }
    });
}

#[test]
fn any_part_of_a_join_key_fails_its_row() {
    let table = Table::of(&[(1, Some(2)), (3, None)]);
    let sound = Table::of(&[(1, 2), (3, 4)]);
    on_both(async |session| {
        let (rows, sound) =
            (table.read::<(i32, i32)>(&session).await, sound.read::<(i32, i32)>(&session).await);
        for joined in [
            query!(rows.semi_join(&sound, |r| *r, |s| *s)),
            query!(sound.semi_join(&rows, |s| *s, |r| *r)),
            query!(rows.semi_join(&sound, |r| *r, |s| (s.0, 4))),
            query!(rows.join(&sound, |r| r.1, |_| 4).map(|(_, s)| s)),
        ] {
            let error = joined.collect().await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::UnexpectedNull, "{error}");
        }
    });
    pipeline!(Fails, [p = [(1, 2), (3, 0)]], p.semi_join(&p, |r| (r.0, 8 / r.1), |s| (s.0, 4)));
    pipeline!(
        Fails,
        [p = [(1, 2)]],
        p.map(|r| (r.0, Vec::<i32>::new()[1])).intersect(&p.map(|r| (r.0, 0)))
    );
}
