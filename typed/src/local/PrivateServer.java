import java.net.InetSocketAddress;
import java.security.MessageDigest;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connect.service.SparkConnectService;
import org.sparkproject.connect.grpc.*;
import org.sparkproject.connect.grpc.netty.NettyServerBuilder;

/**
 * Spark 3.5's Connect service, on loopback and behind a token. Spark 3.5's own server listens on
 * every interface, and has no authentication. Janino, which comes with Spark, compiles this file.
 */
public class PrivateServer implements ServerInterceptor {
    private static final Metadata.Key AUTHORIZATION =
        Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    private static final String EXPECTED = "Bearer " + System.getenv("SPARK_CONNECT_AUTHENTICATE_TOKEN");

    public ServerCall.Listener interceptCall(ServerCall call, Metadata headers, ServerCallHandler next) {
        String given = String.valueOf(headers.get(AUTHORIZATION));
        if (MessageDigest.isEqual(given.getBytes(), EXPECTED.getBytes())) {
            return next.startCall(call, headers);
        }
        call.close(Status.UNAUTHENTICATED.withDescription("invalid token"), new Metadata());
        return new ServerCall.Listener() {};
    }

    public static void main(String[] arguments) throws Exception {
        SparkSession session = SparkSession.builder().getOrCreate();
        long largest =
            session.sparkContext().conf().getSizeAsBytes("spark.connect.grpc.maxInboundMessageSize", "128m");
        ServerBuilder builder = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0));
        builder.maxInboundMessageSize((int) largest);
        builder.addService((BindableService) new SparkConnectService(false));
        builder.intercept(new PrivateServer());
        Server server = builder.build().start();
        System.out.println("Spark Connect server started at: 127.0.0.1:" + server.getPort());
        server.awaitTermination();
    }
}
