package paryay;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.util.Map;
import java.util.Set;

/**
 * A Java agent that makes a server which names no address listen on loopback. Beam's job, control
 * and data servers have no authentication, bind every interface, and have no setting for it.
 */
public final class LoopbackOnly {
  /** Called for `java -javaagent:JAR`. */
  public static void premain(String ignored, Instrumentation jvm) throws Exception {
    Map<String, Set<Module>> opens = Map.of("java.net", Set.of(LoopbackOnly.class.getModule()));
    jvm.redefineModule(InetAddress.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());
    Object network = field(InetAddress.class, "impl").get(null);
    field(network.getClass(), "anyLocalAddress").set(network, InetAddress.getLoopbackAddress());
  }

  /** Called for `java -jar JAR`, which is how Beam starts the job server. */
  public static void agentmain(String arguments, Instrumentation jvm) throws Exception {
    premain(arguments, jvm);
  }

  private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
