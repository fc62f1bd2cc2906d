/**
 * Adds up each key's events in memory and sends the sums on. It is empty at every checkpoint, so it needs no state, and
 * before every watermark, so it makes no event late.
 */
static class Bundler extends AbstractStreamOperator<Tuple2<${Key}, ${Partial}>>
        implements OneInputStreamOperator<Event, Tuple2<${Key}, ${Partial}>> {
    /**
     * A sum holds events from one such slice of event time, and carries the latest of their timestamps. For a tumbling or
     * sliding window after it, this has to divide the window's size, slide and offset.
     */
    private static final long SLICE_MS = 1000;

    private final Map<Tuple2<${Key}, Long>, StreamRecord<Tuple2<${Key}, ${Partial}>>> bundle = new LinkedHashMap<>();
    private int size;

    @Override
    public void open() throws Exception {
        super.open();
        getProcessingTimeService().scheduleWithFixedDelay(time -> flush(), 1000, 1000);
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
        ${Key} key = key(element.getValue());
        StreamRecord<Tuple2<${Key}, ${Partial}>> next = new StreamRecord<>(Tuple2.of(key, partial(element.getValue())));
        if (element.hasTimestamp()) next.setTimestamp(element.getTimestamp());
        bundle.merge(Tuple2.of(key, Math.floorDiv(next.getTimestamp(), SLICE_MS)), next, (sum, added) -> {
            sum.getValue().f1 = merge(sum.getValue().f1, added.getValue().f1);
            if (added.getTimestamp() > sum.getTimestamp()) sum.setTimestamp(added.getTimestamp());
            return sum;
        });
        if (++size >= ${batch_size}) flush();
    }

    @Override
    public void processWatermark(Watermark watermark) throws Exception {
        flush();
        super.processWatermark(watermark);
    }

    /** Once this subtask is idle, the others' watermarks no longer wait for it. */
    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        flush();
        super.processWatermarkStatus(status);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        flush();
    }

    @Override
    public void finish() {
        flush();
    }

    private void flush() {
        bundle.values().forEach(output::collect);
        bundle.clear();
        size = 0;
    }
}
