static class Total extends KeyedProcessFunction<${Key}, ${Input}, Tuple2<${Key}, Long>> {
    private transient ValueState<${Partial}> state;

    @Override
    public void processElement(${Input} input, Context context, Collector<Tuple2<${Key}, Long>> out)
            throws Exception {
        if (state == null) { // Not in open(), which Flink 1.18 and 2 declare differently.
            state = getRuntimeContext().getState(new ValueStateDescriptor<>("total", ${partial_type}));
        }
        ${Partial} before = state.value();
        ${Partial} total = before == null ? ${partial} : merge(before, ${partial});
        state.update(total);
        out.collect(Tuple2.of(context.getCurrentKey(), ${result}));
    }
}
