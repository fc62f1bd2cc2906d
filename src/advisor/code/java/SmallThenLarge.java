/** Passes each large payment that directly follows a small one. It has to see all of a key's payments, in order. */
static class SmallThenLarge extends RichFilterFunction<Event> {
    private transient ValueState<Boolean> state;

    @Override
    public boolean filter(Event event) throws Exception {
        if (state == null) { // Not in open(), which Flink 1.18 and 2 declare differently.
            state = getRuntimeContext().getState(new ValueStateDescriptor<>("last-was-small", Types.BOOLEAN));
        }
        boolean lastWasSmall = Boolean.TRUE.equals(state.value());
        state.update(event.${amount} < ${small});
        return lastWasSmall && event.${amount} > ${large};
    }
}
