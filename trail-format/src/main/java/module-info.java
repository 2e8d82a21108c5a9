/** Reads Oracle GoldenGate trail files. Start at {@link io.ggtrail.format.file.Trail}. */
module io.ggtrail.format {
    requires transitive org.jspecify;
    requires io.netty.buffer;
    requires org.apache.commons.compress;
    requires org.apache.commons.io;
    requires jdk.unsupported;

    exports io.ggtrail.format;
    exports io.ggtrail.format.analysis;
    exports io.ggtrail.format.change;
    exports io.ggtrail.format.file;
    exports io.ggtrail.format.index;
    exports io.ggtrail.format.record;
    exports io.ggtrail.format.scan;
    exports io.ggtrail.format.spill;
    exports io.ggtrail.format.table;
    exports io.ggtrail.format.write;
}
