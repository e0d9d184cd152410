package dyad.nd4j;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;

/**
 * Finds an array's elements in memory.
 *
 * <p>ND4J keeps an array's type, layout and address twice each, and lets the copies disagree. Stock believes
 * one copy here and the other there, so Dyad takes an array only if they agree.
 */
final class Storage {
  private Storage() {}

  /** Returns whether an array has elements, in open native memory and not compressed. */
  static boolean isPlain(INDArray array) {
    return array != null && array.length() > 0 && array.data() instanceof BaseCpuDataBuffer
        && !array.isCompressed() && !array.wasClosed();
  }

  /** Returns a plain array's address, or 0 if ND4J's records of the array disagree. */
  static long addressOf(INDArray array) {
    long[] info = array.shapeInfoJava();
    boolean agree = Shapes.flags(info) == flagsOf(array.dataType()) && Shapes.orderMatchesStrides(info);
    return agree ? addressOf(array.data()) : 0;
  }

  /**
   * Returns a buffer's address, or 0 if Java reads elsewhere than libnd4j, as after libnd4j has moved the
   * memory.
   */
  static long addressOf(DataBuffer data) {
    Pointer inLibnd4j = ((BaseCpuDataBuffer) data).getOpaqueDataBuffer().primaryBuffer();
    Pointer inJava = data.indexer().pointer();
    // JavaCPP looks a size up in a locked map.
    long address = inJava.address() + (inJava.position() == 0 ? 0 : inJava.position() * inJava.sizeof());
    return inLibnd4j != null && inLibnd4j.address() == address ? address : 0;
  }

  /** Returns zeros for Dyad's own use. Memory from JavaCPP would go with any PointerScope that is open. */
  static ByteBuffer allocate(int words) {
    return ByteBuffer.allocateDirect(words * Long.BYTES).order(ByteOrder.nativeOrder());
  }

  static long flagsOf(DataType type) { return ArrayOptionsHelper.setOptionBit(0, type); }
}
