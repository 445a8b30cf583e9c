//! Sharing a session, and the views in it.

use colure::ErrorKind;
use colure::prelude::*;
use colure_spark_connect_rs::Bridge;
use spark_connect_rs::SparkSessionBuilder;

use crate::harness::{Sale, join, on_both};

fn with_parameters(url: &str, parameters: &str) -> String {
    format!("{url}{};{parameters}", if url.contains("/;") { "" } else { "/" })
}

#[test]
fn joining_takes_the_user_from_the_client() {
    on_both(async |on| {
        let url = with_parameters(&on.url, "user_id=sales@example.org");
        let spark = SparkSessionBuilder::remote(&url).build().await.unwrap();
        let bridge = Bridge::join(spark, &on.url).await.unwrap();
        let numbers = bridge.dataset::<i64>(&bridge.spark().range(None, 3, 1, Some(1))).await;
        assert_eq!(numbers.unwrap().collect().await.unwrap(), [0, 1, 2]);
    });
}

#[test]
fn two_sessions_are_refused() {
    on_both(async |on| {
        let (session, other) = (on.bridge.session(), join(&on.url).await);
        let url = with_parameters(&on.url, &format!("session_id={};user_id=other", session.id()));
        let other_user = SparkSessionBuilder::remote(&url).build().await.unwrap();
        for spark in [other.spark().clone(), other_user] {
            assert_eq!(Bridge::new(session.clone(), spark).unwrap_err().kind(), ErrorKind::Setup);
        }
        let remote = Bridge::local(other.session().clone()).await;
        assert_eq!(remote.unwrap_err().kind(), ErrorKind::Setup);

        let dataset = session.from_rows([1]).await.unwrap();
        let errors = [
            other.dataset::<Sale>(&on.frame()).await.unwrap_err(),
            other.dataframe(&dataset).await.unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().contains("another session")));
    });
}

#[test]
fn views_last_until_they_are_dropped() {
    on_both(async |on| {
        let bridge = join(&on.url).await;
        let views = async || {
            let tables = bridge.spark().sql("SHOW TABLES").await.unwrap().to_json().await.unwrap();
            tables.contains("colure_")
        };
        let frame = bridge.spark().range(None, 3, 1, Some(1));
        bridge.columns::<i64>(&frame).await.unwrap();
        assert!(!views().await);

        let numbers = bridge.dataset::<i64>(&frame).await.unwrap();
        let frame = bridge.dataframe(&numbers).await.unwrap();
        drop(numbers);
        assert_eq!(frame.count().await.unwrap(), 3);
        assert!(views().await);
        bridge.drop_views().await.unwrap();
        assert!(!views().await);
    });
}

#[test]
fn conversions_can_run_on_any_thread() {
    on_both(async |on| {
        let (bridge, frame) = (on.bridge.clone(), on.frame());
        let task = tokio::spawn(async move {
            let frame = bridge.filter(&frame, expr!(|s: &Sale| s.id > 1)).await?;
            bridge.columns::<Sale>(&frame).await?;
            let frame = bridge.dataframe(&bridge.dataset::<Sale>(&frame).await?).await?;
            bridge.dataset::<Sale>(&frame).await?.count().await
        });
        assert_eq!(task.await.unwrap().unwrap(), 3);
    });
}
