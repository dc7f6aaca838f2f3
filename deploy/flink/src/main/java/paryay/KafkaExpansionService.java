package paryay;

import org.apache.beam.sdk.expansion.service.ExpansionServer;
import org.apache.beam.sdk.expansion.service.ExpansionService;

/** Beam's expansion service on loopback (its own main binds every interface), set up for Flink. */
public final class KafkaExpansionService {
  private static final String[] OPTIONS = {
    // Java steps run inside the task manager, not in a container.
    "--defaultEnvironmentType=EMBEDDED",
    // Flink's own unbounded source, whose offsets are part of each checkpoint.
    "--experiments=use_deprecated_read",
  };

  public static void main(String[] arguments) throws Exception {
    int port = Integer.parseInt(arguments[0]);
    ExpansionServer.create(new ExpansionService(OPTIONS), "localhost", port);
    Thread.currentThread().join();
  }
}
