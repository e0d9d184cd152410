package dyad.nd4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.nd4j.common.io.AbstractResource;
import org.nd4j.common.io.Resource;
import org.nd4j.linalg.cpu.nativecpu.CpuBackend;
import org.nd4j.linalg.factory.Nd4jBackend;

/** The stock backend. This class loads only once that is known to be there. */
final class Host {
  private static final Nd4jBackend STOCK = new CpuBackend();

  private Host() {}

  static Nd4jBackend stock() { return STOCK; }

  /** Returns stock's properties, followed by lines that overrule its executioner and its shape infos. */
  static Resource configuration() {
    String lines = "\nopexec=" + DyadNativeExecutioner.class.getName()
        + "\nshapeinfoprovider=" + ShapeInfoCache.class.getName();
    return new AbstractResource() {
      @Override
      public InputStream getInputStream() throws IOException {
        return new SequenceInputStream(STOCK.getConfigurationResource().getInputStream(),
            new ByteArrayInputStream(lines.getBytes(ISO_8859_1)));
      }

      @Override
      public String getDescription() {
        return "nd4j-native's properties, with Dyad's executioner";
      }
    };
  }
}
