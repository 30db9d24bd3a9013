import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.orc.CompressionKind;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.xerial.snappy.SnappyFramedInputStream;
import org.xerial.snappy.SnappyInputStream;

/** stdin to stdout through snappy-java's or Apache ORC's reader: JavaReader framed|xerial|raw|orc */
public final class JavaReader {
  public static void main(String[] args) throws IOException {
    InputStream plain =
        switch (args[0]) {
          case "framed" -> new SnappyFramedInputStream(System.in, true);
          // Without the magic, this reads one raw block.
          case "xerial", "raw" -> new SnappyInputStream(System.in);
          case "orc" -> orc(System.in.readAllBytes());
          default -> throw new IllegalArgumentException(args[0]);
        };
    plain.transferTo(System.out);
    System.out.flush();
  }

  private static InputStream orc(byte[] stream) {
    var options = InStream.options().withCodec(OrcCodecPool.getCodec(CompressionKind.SNAPPY)).withBufferSize(256 << 10);
    return InStream.create("stream", new BufferChunk(ByteBuffer.wrap(stream), 0), 0, stream.length, options);
  }
}
