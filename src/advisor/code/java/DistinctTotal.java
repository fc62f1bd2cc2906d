static class Total extends KeyedProcessFunction<${Key}, ${Input}, Tuple2<${Key}, Long>> {
    private transient MapState<Long, Boolean> seen;
    private transient ValueState<Long> state;

    @Override
    public void processElement(${Input} input, Context context, Collector<Tuple2<${Key}, Long>> out)
            throws Exception {
        if (state == null) { // Not in open(), which Flink 1.18 and 2 declare differently.
            seen = getRuntimeContext().getMapState(new MapStateDescriptor<>("seen", Types.LONG, Types.BOOLEAN));
            state = getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.LONG));
        }
        Long before = state.value();
        long total = before == null ? 0 : before;
        for (long user : ${partial}.keySet()) {
            if (seen.contains(user)) continue;
            seen.put(user, true);
            total++;
        }
        state.update(total);
        out.collect(Tuple2.of(context.getCurrentKey(), total));
    }
}
