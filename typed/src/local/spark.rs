//! The configuration files of a local Apache Spark.

use std::fmt::Write;
use std::path::Path;

/// A Log4j configuration that prints only warnings and the line in which the server names its port.
const LOGGING: &str = "\
rootLogger.level = warn
rootLogger.appenderRef.out.ref = out
appender.out.type = Console
appender.out.name = out
appender.out.layout.type = PatternLayout
appender.out.layout.pattern = %p %c{1}: %m%n%ex
logger.server.name = org.apache.spark.sql.connect.service.SparkConnectServer
logger.server.level = info
";

/// Writes the configuration files into `scratch`. A later setting replaces an earlier one.
pub(super) fn write_configuration(
    scratch: &Path,
    settings: &[(String, String)],
) -> std::io::Result<()> {
    let cores = std::thread::available_parallelism()?.to_string();
    let folder = scratch.display().to_string();
    let java_options = format!(
        "\"-Djava.io.tmpdir={folder}\" \"-XX:ErrorFile={folder}/crash.log\" -XX:-UsePerfData"
    );
    let defaults = [
        ("spark.master", "local[*]"),
        ("spark.driver.memory", "4g"),
        ("spark.driver.maxResultSize", "0"),
        ("spark.driver.host", "127.0.0.1"),
        ("spark.driver.bindAddress", "127.0.0.1"),
        ("spark.driver.defaultJavaOptions", &java_options),
        ("spark.local.dir", &folder),
        ("spark.ui.enabled", "false"),
        ("spark.sql.shuffle.partitions", &cores),
        ("spark.connect.grpc.binding.address", "127.0.0.1"),
        ("spark.connect.grpc.binding.port", "0"),
        // The only client is this program, which may idle, or read a stream slowly.
        ("spark.connect.session.manager.defaultSessionTimeout", "365d"),
        ("spark.connect.execute.manager.detachedTimeout", "365d"),
    ];
    let chosen = settings.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let lines = defaults.into_iter().chain(chosen);
    let text: String =
        lines.map(|(key, value)| format!("{}={}\n", escaped(key), escaped(value))).collect();
    std::fs::write(scratch.join("spark-defaults.conf"), text)?;
    std::fs::write(scratch.join("PrivateServer.java"), include_str!("PrivateServer.java"))?;
    std::fs::write(scratch.join("log4j2.properties"), LOGGING)
}

/// Escapes text for a Java properties file, with `\uXXXX` for each character that could be syntax.
fn escaped(text: &str) -> String {
    text.encode_utf16().fold(String::new(), |mut escaped, unit| {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"./-".contains(&byte) => {
                escaped.push(byte.into());
            }
            _ => drop(write!(escaped, "\\u{unit:04x}")),
        }
        escaped
    })
}
