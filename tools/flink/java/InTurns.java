import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;

/** Reads files as the filesystem connector does, but in turns: a row is sent only when the job has come to rest. */
@SuppressWarnings("deprecation") // A source function is the simplest source that can wait.
public final class InTurns implements DynamicTableSourceFactory {
    private static final ConfigOption<String> PATH = ConfigOptions.key("path").stringType().noDefaultValue();
    private static final long START_MILLIS = 1500;
    private static final long POLL_MILLIS = 10;
    private static final int POLLS_AT_REST = 4;

    /** The table that gives each next row. A table without rows left loses its turns. */
    private static final Deque<String> TURNS = new ArrayDeque<>();
    private static List<String> tables = List.of();

    /** When the listed turns are used up, the tables take turns in the order of their first mention. */
    static void begin(List<String> turns, String plan) {
        TURNS.clear();
        TURNS.addAll(turns);
        TURNS.removeIf(table -> !plan.contains("default_database, " + table + "]")); // The planner did without it.
        tables = new ArrayList<>(TURNS.stream().distinct().toList());
    }

    @Override
    public String factoryIdentifier() {
        return "in-turns";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(PATH, FactoryUtil.FORMAT);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        var helper = FactoryUtil.createTableFactoryHelper(this, context);
        var format = helper.discoverDecodingFormat(DeserializationFormatFactory.class, FactoryUtil.FORMAT);
        String table = context.getObjectIdentifier().getObjectName();
        return new Source(table, helper.getOptions().get(PATH), format, context.getPhysicalRowDataType());
    }

    private record Source(String table, String path, DecodingFormat<DeserializationSchema<RowData>> format, DataType type)
        implements ScanTableSource {
        @Override
        public ChangelogMode getChangelogMode() {
            return format.getChangelogMode();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return SourceFunctionProvider.of(new Reader(table, path, format.createRuntimeDecoder(context, type)), true);
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "in-turns";
        }
    }

    private record Reader(String table, String path, DeserializationSchema<RowData> decoder)
        implements SourceFunction<RowData> {
        @Override
        public void run(SourceContext<RowData> output) throws Exception {
            decoder.open(null);
            List<RowData> rows = new ArrayList<>();
            for (String line : Files.readAllLines(Path.of(path))) {
                decoder.deserialize(line.getBytes(StandardCharsets.UTF_8), new ListCollector<>(rows));
            }
            Thread.sleep(START_MILLIS);
            for (RowData row : rows) {
                synchronized (TURNS) {
                    while (!isTurnOf(table)) TURNS.wait();
                    awaitRest();
                    synchronized (output.getCheckpointLock()) {
                        output.collect(row);
                    }
                    TURNS.removeFirst();
                    TURNS.notifyAll();
                }
            }
            synchronized (TURNS) {
                awaitRest();
                tables.remove(table);
                TURNS.removeIf(table::equals);
                TURNS.notifyAll();
                // A source that ends sends a last watermark, so all end together.
                while (!tables.isEmpty()) TURNS.wait();
            }
        }

        @Override
        public void cancel() {}
    }

    private static boolean isTurnOf(String table) {
        if (!tables.contains(table)) throw new IllegalStateException(table + " has no turn, or is read twice");
        if (TURNS.isEmpty()) TURNS.addAll(tables);
        return TURNS.getFirst().equals(table);
    }

    /** Waits until no other task has been seen running for a while. */
    private static void awaitRest() throws InterruptedException {
        for (int polls = 0; polls < POLLS_AT_REST; ) {
            Thread.sleep(POLL_MILLIS);
            Thread[] tasks = new Thread[256];
            int count = Thread.currentThread().getThreadGroup().enumerate(tasks);
            boolean isBusy = Arrays.stream(tasks, 0, count)
                .anyMatch(task -> task != Thread.currentThread() && task.getState() == Thread.State.RUNNABLE);
            polls = isBusy ? 0 : polls + 1;
        }
    }
}
