import java.io.Serializable;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;

/**
 * Usage: RUNS.json. Runs the advisor's DataStream code, one job after another on one cluster, and prints a line of JSON
 * for each: its final rows and its seconds, or its error.
 */
@SuppressWarnings("deprecation")
public final class RunAdvice {
    /** An event: the source subtask that reads it, its key's fields as text, and its other fields. */
    public record Input(int reader, List<String> key, long amount, long user) {}

    /**
     * The package of a class Job, and the file of its inputs. The trouble is "none", or one of these:
     *
     * <ul>
     *   <li>"crash": fail once after a checkpoint.
     *   <li>"stall": keep the source open until the results count every event.
     *   <li>"window": add the partial counts up in windows of event time, which drop what comes late.
     *   <li>"upgrade": the Job in the package NAMEbefore reads half of the events, and this one starts from its savepoint.
     *   <li>"upgrade-without-uids": the same, but the source and the sink have no uid.
     * </ul>
     */
    public record Run(String name, String inputs, int readers, String trouble) implements Serializable {}

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long GAP_MS = 7;
    private static final Duration WINDOW = Duration.ofSeconds(2);
    // The cluster is in this process, so sources and sinks can share these with main.
    private static final Map<Object, Long> totals = new ConcurrentHashMap<>();
    private static final Queue<Object> passed = new ConcurrentLinkedQueue<>();
    private static final AtomicBoolean crashed = new AtomicBoolean();
    private static volatile Input[] inputs;
    private static volatile CountDownLatch start;
    private static volatile long lastResultAt;
    /** If set, each source subtask counts this down after half of the events, and reads no more. */
    private static volatile CountDownLatch halfway;

    public static void main(String[] args) throws Exception {
        var config = LocalCluster.config();
        config.setString("rest.bind-port", "0");
        var cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
            .setConfiguration(config).setNumSlotsPerTaskManager(32).build());
        cluster.start();
        for (Run run : JSON.readValue(Path.of(args[0]).toFile(), Run[].class)) {
            Object outcome;
            try {
                outcome = execute(cluster, run);
            } catch (Exception error) {
                Throwable cause = error;
                while (cause.getCause() != null) cause = cause.getCause();
                outcome = Map.of("error", cause.toString());
            }
            System.out.println(JSON.writeValueAsString(outcome));
        }
        cluster.close();
        System.exit(0);
    }

    private static Map<String, Object> execute(MiniCluster cluster, Run run) throws Exception {
        inputs = JSON.readValue(Files.readString(Path.of(run.inputs)), Input[].class);
        totals.clear();
        passed.clear();
        crashed.set(false);

        JobGraph graph = graph(run, run.name);
        if (run.trouble.startsWith("upgrade")) {
            graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepointHalfway(cluster, run)));
        }
        halfway = null;
        JobID id = startRunning(cluster, graph);
        long startedAt = System.nanoTime();
        cluster.requestJobResult(id).get().toJobExecutionResult(RunAdvice.class.getClassLoader());
        if (run.trouble.equals("crash") && !crashed.get()) throw new IllegalStateException("it never crashed");
        return Map.of("rows", rows(), "seconds", (lastResultAt - startedAt) / 1e9);
    }

    private static String savepointHalfway(MiniCluster cluster, Run run) throws Exception {
        halfway = new CountDownLatch(run.readers);
        JobID id = startRunning(cluster, graph(run, run.name + "before"));
        if (!halfway.await(1, TimeUnit.MINUTES)) throw new IllegalStateException("the first job did not get halfway");
        String folder = Path.of(run.inputs).resolveSibling("savepoints").toUri().toString();
        String savepoint = cluster.triggerSavepoint(id, folder, true, SavepointFormatType.CANONICAL).get();
        cluster.requestJobResult(id).get();
        return savepoint;
    }

    /** The sources begin to read once every subtask is running. */
    private static JobID startRunning(MiniCluster cluster, JobGraph graph) throws Exception {
        start = new CountDownLatch(1);
        JobID id = cluster.submitJob(graph).get().getJobID();
        var result = cluster.requestJobResult(id);
        while (!result.isDone() && !isRunning(cluster, id)) Thread.sleep(20);
        start.countDown();
        return id;
    }

    @SuppressWarnings("unchecked")
    private static JobGraph graph(Run run, String name) throws Exception {
        var config = LocalCluster.config();
        if (run.trouble.equals("crash")) {
            config.setString("execution.checkpointing.interval", "100 ms");
            config.setString("restart-strategy.type", "fixed-delay");
            config.setString("restart-strategy.fixed-delay.delay", "0 s");
        }
        var env = new StreamExecutionEnvironment(config);
        Class<?> job = Class.forName(name + ".Job");
        var event = (Class<Object>) Class.forName(name + ".Job$Event");
        checkHotKeys(job, event);
        var events = env.addSource(new Source(run, event), TypeInformation.of(event)).setParallelism(run.readers);
        boolean inWindows = run.trouble.equals("window");
        var made = (DataStream<?>) job.getMethod(inWindows ? "partials" : "build", DataStream.class).invoke(null, events);
        var results = (DataStream<Object>) (inWindows ? windows((DataStream<Tuple2<String, Long>>) made) : made);
        // In an upgrade the sink stays as it was, at the uncured job's parallelism.
        int writers = run.trouble.startsWith("upgrade") ? 4 : results.getParallelism();
        var sink = results.addSink(new Sink(inWindows, writers == results.getParallelism())).setParallelism(writers);
        if (!run.trouble.equals("upgrade-without-uids")) {
            events.uid("source");
            sink.uid("sink");
        }
        JobGraph graph = env.getStreamGraph().getJobGraph();
        for (var vertex : graph.getVertices()) {
            boolean isAlone = vertex.getName().startsWith("bundle") && vertex.getInputs().get(0).isForward();
            if (isAlone) throw new IllegalStateException("the bundler is not chained to the operator before it");
        }
        return graph;
    }

    private static DataStream<?> windows(DataStream<Tuple2<String, Long>> partials) {
        return partials.keyBy(partial -> partial.f0, Types.STRING).window(TumblingEventTimeWindows.of(WINDOW)).sum(1);
    }

    private static boolean isRunning(MiniCluster cluster, JobID id) throws Exception {
        List<ExecutionState> states = new ArrayList<>();
        cluster.getExecutionGraph(id).get().getAllExecutionVertices()
            .forEach(subtask -> states.add(subtask.getExecutionState()));
        return Set.copyOf(states).equals(Set.of(ExecutionState.RUNNING));
    }

    /** A hot key that is spelt wrongly would leave the result right, and only fail to be salted. */
    private static void checkHotKeys(Class<?> job, Class<?> event) throws Exception {
        for (Field field : job.getDeclaredFields()) {
            if (!field.getName().equals("HOT_KEYS")) continue;
            var key = job.getDeclaredMethod("key", event);
            field.setAccessible(true);
            key.setAccessible(true);
            Set<Object> unseen = new HashSet<>((Collection<?>) field.get(null));
            for (Input input : inputs) unseen.remove(key.invoke(null, create(event, input)));
            if (!unseen.isEmpty()) throw new IllegalStateException("no event has the hot keys " + unseen);
        }
    }

    /** Each row is a key and a number: the key's total, or the amount of an event that came out. */
    private static List<String> rows() throws Exception {
        List<String> rows = new ArrayList<>();
        totals.forEach((key, total) -> rows.add(key + ", " + total));
        for (Object event : passed) {
            List<String> fields = new ArrayList<>();
            for (Field field : event.getClass().getFields()) fields.add(field.get(event).toString());
            rows.add(String.join(", ", fields));
        }
        return rows;
    }

    private static Object create(Class<?> type, Input input) throws Exception {
        Object event = type.getConstructor().newInstance();
        var key = input.key.iterator();
        for (Field field : type.getFields()) {
            // The key's fields come first, and the others may have a number after their names.
            if (key.hasNext()) field.set(event, parse(field.getType(), key.next()));
            else if (field.getName().startsWith("amount")) field.set(event, input.amount);
            else if (field.getName().startsWith("userId")) field.set(event, input.user);
        }
        return event;
    }

    private static Object parse(Class<?> type, String text) throws Exception {
        if (type == String.class) return text;
        if (type == BigDecimal.class) return new BigDecimal(text);
        if (type == LocalDate.class) return LocalDate.parse(text);
        if (type == LocalDateTime.class) return LocalDateTime.parse(text.replace(' ', 'T'));
        if (type == UUID.class) return UUID.fromString(text);
        return type.getMethod("valueOf", String.class).invoke(null, text);
    }

    /** The older source interface, because with it each subtask reads exactly the events that are meant for it. */
    private static final class Source extends RichParallelSourceFunction<Object>
            implements CheckpointedFunction, CheckpointListener {
        private final Run run;
        private final Class<?> event;
        private transient ListState<Integer> saved;
        private int next;
        private long checkpointPastHalf = Long.MAX_VALUE;

        Source(Run run, Class<?> event) {
            this.run = run;
            this.event = event;
        }

        @Override
        public void run(SourceContext<Object> context) throws Exception {
            int reader = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            start.await();
            while (next < inputs.length) {
                if (halfway != null && next == inputs.length / 2) {
                    halfway.countDown();
                    Thread.sleep(Long.MAX_VALUE);
                }
                boolean isOwn = inputs[next].reader == reader;
                synchronized (context.getCheckpointLock()) {
                    if (isOwn && run.trouble.equals("window")) {
                        context.collectWithTimestamp(create(event, inputs[next]), next * GAP_MS);
                        if (next % 170 < run.readers) context.emitWatermark(new Watermark(next * GAP_MS));
                    } else if (isOwn) {
                        context.collect(create(event, inputs[next]));
                    }
                    next++;
                }
                if (isOwn && awaitsCrash()) Thread.sleep(2);
            }
            while (awaitsCrash()) Thread.sleep(20);
            long deadline = System.nanoTime() + 20_000_000_000L;
            while (run.trouble.equals("stall") && totals.values().stream().mapToLong(n -> n).sum() < inputs.length) {
                if (System.nanoTime() > deadline) throw new IllegalStateException("events are stuck in a bundle");
                Thread.sleep(20);
            }
        }

        private boolean awaitsCrash() {
            return run.trouble.equals("crash") && !crashed.get();
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            saved = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("next", Types.INT));
            for (int position : saved.get()) next = position;
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            saved.update(List.of(next));
            if (next > inputs.length / 2) checkpointPastHalf = Math.min(checkpointPastHalf, context.getCheckpointId());
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            if (checkpoint >= checkpointPastHalf && crashed.compareAndSet(false, true)) {
                throw new IllegalStateException("the planned crash");
            }
        }

        /** Flink interrupts the thread, which ends every wait above. */
        @Override
        public void cancel() {}
    }

    /** A window's result is kept under its key and its time. Of counts that come out of order, the largest is kept. */
    private record Sink(boolean inWindows, boolean inOrder) implements SinkFunction<Object> {
        @Override
        public void invoke(Object result, Context context) {
            if (result instanceof Tuple2<?, ?> total) {
                Object key = inWindows ? List.of(total.f0, context.timestamp()) : total.f0;
                totals.merge(key, (Long) total.f1, (before, now) -> inOrder ? now : Math.max(before, now));
            } else {
                passed.add(result);
            }
            lastResultAt = System.nanoTime();
        }
    }
}
