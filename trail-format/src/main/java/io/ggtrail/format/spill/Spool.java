package io.ggtrail.format.spill;

import io.ggtrail.format.TrailException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.ByteBufOutputStream;
import io.netty.buffer.Unpooled;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Blocks of bytes in a temporary file that only its owner can read, and that is gone with the process. For one thread. */
public final class Spool implements AutoCloseable {
    /** Fills a block. */
    public interface Writer {
        void writeTo(DataOutput out) throws IOException;
    }

    /**
     * A block that was read back.
     *
     * @param in its bytes
     * @param next where the block behind it starts
     */
    public record Block(DataInput in, long next) {}

    private static final int FLUSHED_AT = 1 << 20;

    /** Most blocks are this short, and then take one read. */
    private static final int FIRST_READ = 512;

    private final FileChannel file = temporaryFile();
    private final ByteBuf unwritten = Unpooled.buffer();
    private final DataOutput out = new ByteBufOutputStream(unwritten);
    private long written;

    /** Where the open block starts among the unwritten bytes, or -1. */
    private int blockStart = -1;

    public Spool() {}

    /** Owner-only. On Unix it is unlinked at once, so no way of exiting leaves it behind. */
    public static FileChannel temporaryFile() {
        try {
            return FileChannel.open(
                    Files.createTempFile("ggtrail", ".spool"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    /** Adds to the open block, or to a new one, and returns that block's size. */
    public int append(Writer writer) {
        if (blockStart < 0) {
            blockStart = unwritten.writerIndex();
            unwritten.writeInt(0);
        }
        try {
            writer.writeTo(out);
        } catch (IOException failure) {
            throw failed(failure);
        }
        return unwritten.writerIndex() - blockStart;
    }

    /** Ends the open block, if there is one, and returns where the next will start. */
    public long endBlock() {
        if (blockStart >= 0) {
            unwritten.setInt(blockStart, unwritten.writerIndex() - blockStart);
            blockStart = -1;
        }
        if (unwritten.readableBytes() >= FLUSHED_AT) {
            flush();
        }
        return written + unwritten.readableBytes();
    }

    private void flush() {
        try {
            while (unwritten.isReadable()) {
                written += unwritten.readBytes(file, written, unwritten.readableBytes());
            }
        } catch (IOException failure) {
            throw failed(failure);
        }
        unwritten.clear();
    }

    /** The block that starts there. No block may be open. */
    public Block read(long start) {
        flush();
        ByteBuf block = Unpooled.buffer(FIRST_READ);
        fill(block, start, (int) Math.min(FIRST_READ, written - start));
        int size = block.readInt();
        fill(block, start, size);
        return new Block(new ByteBufInputStream(block, size - Integer.BYTES), start + size);
    }

    private void fill(ByteBuf block, long start, int size) {
        try {
            while (block.writerIndex() < size) {
                if (block.writeBytes(file, start + block.writerIndex(), size - block.writerIndex()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    /** What to throw where reading a block fails. */
    public static TrailException failed(IOException failure) {
        return new TrailException("cannot use a temporary file in " + System.getProperty("java.io.tmpdir"), failure);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException failure) {
            throw failed(failure);
        }
    }
}
