package dyad.nd4j;

import org.nd4j.common.io.Resource;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4jBackend;

/**
 * ND4J's CPU backend with Dyad's executioner. ND4J tells CPU backends by the word "native" in their names.
 *
 * <p>A backend that fails to load takes all of ND4J with it. So this class does nothing when it is made, and
 * leaves whatever might be missing to {@code Host}.
 */
public final class DyadNativeBackend extends Nd4jBackend {
  /** ND4J's service loader calls this. */
  public DyadNativeBackend() {}

  /** Returns just over the CPU's priority, or just under it when Dyad is off, so that ND4J asks no more. */
  @Override
  public int getPriority() {
    return BACKEND_PRIORITY_CPU + (Mode.current() == Mode.OFF ? -1 : 1);
  }

  /** Throws if Dyad cannot run, since ND4J then logs the cause and goes on to its next backend. */
  @Override
  public boolean isAvailable() {
    String obstacle = obstacle();
    if (obstacle != null) throw new IllegalStateException(obstacle);
    return true;
  }

  @Override
  public boolean canRun() {
    return obstacle() == null;
  }

  @Override
  public Resource getConfigurationResource() {
    return Host.configuration();
  }

  @Override
  public boolean allowsOrder() {
    return Host.stock().allowsOrder();
  }

  @Override
  public Class<?> getNDArrayClass() {
    return Host.stock().getNDArrayClass();
  }

  @Override
  public Environment getEnvironment() {
    return Host.stock().getEnvironment();
  }

  @Override
  public String buildInfo() {
    return Host.stock().buildInfo();
  }

  @Override
  public void logBackendInit() {
    Host.stock().logBackendInit();
  }

  private String obstacle() {
    try {
      return Obstacles.find(this);
    } catch (LinkageError e) {
      return "Dyad cannot start: " + e.toString().replaceAll("\\s*\n\\s*", " ");
    }
  }
}
