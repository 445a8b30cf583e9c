//! The Maven packages of a local Apache Spark.

const PACKAGES: &str = "spark.jars.packages";
const EXTENSIONS: &str = "spark.sql.extensions";
const DELTA_EXTENSION: &str = "io.delta.sql.DeltaSparkSessionExtension";
const DELTA_CATALOG: (&str, &str) =
    ("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
/// A placeholder, which the supervisor replaces with the Delta release that fits Spark's version.
const DELTA: &str = "delta";

/// The supervisor fills in the versions.
const KAFKA: &str = "org.apache.spark:spark-sql-kafka-0-10_{scala}:{spark}";

impl crate::SessionBuilder {
    /// Gives a private Spark the Kafka connector of its own version, from Maven Central.
    ///
    /// It changes nothing for Sail or for a server that runs already. If the download fails,
    /// starting is a `Setup` error.
    ///
    /// ```no_run
    /// # async fn job() -> colure::Result<()> {
    /// let session = colure::Session::builder().with_kafka().local_spark().await?;
    /// # Ok(()) }
    /// ```
    pub fn with_kafka(self) -> Self {
        self.package(KAFKA)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Packages {
    pub has_delta: bool,
    pub coordinates: Vec<String>,
}

impl Packages {
    /// Every package to load, those in `settings` included. Adds the settings that Delta needs.
    pub(super) fn merge(
        &self,
        settings: &mut Vec<(String, String)>,
    ) -> Result<Vec<String>, String> {
        let mut all = [listed(settings, PACKAGES), self.coordinates.clone()].concat();
        if let Some(malformed) = all.iter().find(|coordinates| !is_well_formed(coordinates)) {
            return Err(format!("the package `{malformed}` is not `group:artifact:version`"));
        }
        if self.has_delta {
            if !all.iter().any(|coordinates| coordinates.starts_with("io.delta:delta-spark_")) {
                all.push(DELTA.to_owned());
            }
            let mut extensions = listed(settings, EXTENSIONS);
            extensions.retain(|extension| extension != DELTA_EXTENSION);
            extensions.push(DELTA_EXTENSION.to_owned());
            settings.push((EXTENSIONS.to_owned(), extensions.join(",")));
            // Insert it first, so that a catalog which the user has set overrides it.
            settings.insert(0, (DELTA_CATALOG.0.to_owned(), DELTA_CATALOG.1.to_owned()));
        }
        Ok(all)
    }
}

/// The items of a setting that is a list.
fn listed(settings: &[(String, String)], key: &str) -> Vec<String> {
    let values = settings.iter().rfind(|(name, _)| name == key).map_or("", |(_, value)| value);
    values.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
}

fn is_well_formed(coordinates: &str) -> bool {
    let is_name =
        |part: &str| !part.is_empty() && !part.contains(|c: char| c == ',' || c.is_whitespace());
    coordinates.split(':').count() == 3 && coordinates.split(':').all(is_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delta_joins_the_users_packages_and_extensions() {
        let pair = |key: &str, value: &str| (key.to_owned(), value.to_owned());
        let mut settings = vec![pair(PACKAGES, "a:b:1, c:d:2"), pair(EXTENSIONS, "my.Extension")];
        let packages = Packages { has_delta: true, coordinates: vec!["e:f:3".into()] };
        assert_eq!(packages.merge(&mut settings).unwrap(), ["a:b:1", "c:d:2", "e:f:3", DELTA]);
        assert_eq!(listed(&settings, EXTENSIONS), ["my.Extension", DELTA_EXTENSION]);
    }
}
