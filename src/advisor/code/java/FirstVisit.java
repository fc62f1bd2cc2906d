/** Passes a user's first event under each key, so that counting events counts users. */
static class FirstVisit extends RichFilterFunction<Event> {
    private transient MapState<Long, Boolean> seen;

    @Override
    public boolean filter(Event event) throws Exception {
        if (seen == null) { // Not in open(), which Flink 1.18 and 2 declare differently.
            seen = getRuntimeContext().getMapState(new MapStateDescriptor<>("seen", Types.LONG, Types.BOOLEAN));
        }
        if (seen.contains(event.${userId})) return false;
        seen.put(event.${userId}, true);
        return true;
    }
}
