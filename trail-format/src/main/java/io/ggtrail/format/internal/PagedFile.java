package io.ggtrail.format.internal;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file in pages that each end in a checksum, so that a reader verifies just what it reads. The checksum takes in the
 * page's number and the file's own salt, which makes a page of another file or from another place fail too.
 */
public final class PagedFile implements Closeable {
    /** It is not as it was written. */
    public static final class Corrupt extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private static final int PAGE = 4096;

    /** Room for the salt and the checksum is left, and no int lies in two pages. */
    private static final int PAYLOAD = PAGE - Long.BYTES;

    /** A file of up to this size is read at once, and needs no opening again. */
    private static final int SMALL = 2 * PAGE;

    private final @Nullable RandomAccessFile file;
    private final long length;
    private final byte[][] pages;
    private final CRC32C checksum = new CRC32C();
    private final int salt;

    public PagedFile(Path path) throws IOException {
        RandomAccessFile opened = new RandomAccessFile(path.toFile(), "r");
        try {
            length = opened.length();
            pages = new byte[(int) (length / PAGE) + 1][];
            pages[0] = checked(read(opened, 0), 0);
            salt = saltOf(pages[0]);
            if (length > PAGE && length <= SMALL) {
                keep(read(opened, 1), 1);
            }
        } catch (IOException | RuntimeException unreadable) {
            opened.close();
            throw new Corrupt();
        }
        file = length > SMALL ? opened : null;
        if (file == null) {
            opened.close();
        }
    }

    /** Whether all of it is in memory, so that any thread can read it, even once it is closed. */
    boolean isWhole() {
        return file == null;
    }

    /** Differs between two writings of one file. */
    public int salt() {
        return salt;
    }

    public static void write(ByteBuffer content, OutputStream out) throws IOException {
        int salt = new SplittableRandom().nextInt();
        CRC32C checksum = new CRC32C();
        ByteBuffer page = ByteBuffer.allocate(PAGE);
        for (int number = 0; content.hasRemaining(); number++) {
            int size = Math.min(PAYLOAD, content.remaining());
            content.get(page.array(), 0, size);
            page.putInt(size, salt)
                    .putInt(size + Integer.BYTES, sum(checksum, page.array(), size + Integer.BYTES, number));
            out.write(page.array(), 0, size + Long.BYTES);
        }
    }

    private static int sum(CRC32C checksum, byte[] page, int length, int number) {
        checksum.reset();
        checksum.update(page, 0, length);
        return (int) checksum.getValue() + number;
    }

    public int intAt(long offset) throws IOException {
        return Bytes.i32(page(offset), (int) (offset % PAYLOAD), false);
    }

    public ByteBuffer bytesAt(long offset, int count) throws IOException {
        if (count < 0 || count > length) {
            throw new Corrupt();
        }
        byte[] bytes = new byte[count];
        for (int done = 0; done < count; ) {
            int within = (int) ((offset + done) % PAYLOAD);
            int size = Math.min(count - done, PAYLOAD - within);
            System.arraycopy(page(offset + done + size - 1), within, bytes, done, size);
            done += size;
        }
        return ByteBuffer.wrap(bytes);
    }

    private byte[] page(long offset) throws IOException {
        int number = (int) (offset / PAYLOAD);
        if (offset < 0 || number >= pages.length) {
            throw new Corrupt();
        }
        byte[] page = pages[number];
        if (page == null) {
            if (file == null) {
                throw new Corrupt();
            }
            file.seek((long) number * PAGE);
            page = keep(read(file, number), number);
        }
        if (offset % PAYLOAD >= page.length - Long.BYTES) {
            throw new Corrupt();
        }
        return page;
    }

    private static int saltOf(byte[] page) {
        return Bytes.i32(page, page.length - Long.BYTES, false);
    }

    private byte[] read(RandomAccessFile from, int number) throws IOException {
        byte[] page = new byte[(int) Math.min(PAGE, length - (long) number * PAGE)];
        from.readFully(page);
        return page;
    }

    private byte[] keep(byte[] page, int number) throws IOException {
        if (saltOf(checked(page, number)) != salt) {
            throw new Corrupt();
        }
        pages[number] = page;
        return page;
    }

    private byte[] checked(byte[] page, int number) throws IOException {
        int end = page.length - Integer.BYTES;
        if (end <= Integer.BYTES || Bytes.i32(page, end, false) != sum(checksum, page, end, number)) {
            throw new Corrupt();
        }
        return page;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
