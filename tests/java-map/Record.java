import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/** Writes orders.txt: `java Record.java > orders.txt`. Keys are multiples of a power of two, so that buckets crowd. */
public final class Record {
    public static void main(String[] args) {
        Random random = new Random(1);
        for (int line = 0; line < 36; line++) {
            Map<Integer, Boolean> map = new HashMap<>();
            StringJoiner calls = new StringJoiner(" ");
            int stride = 1 << new int[] {0, 4, 5, 6, 7, 9}[line % 6];
            for (int call = 0; call < 20 + 6 * line; call++) {
                int key = (random.nextInt(20 + 3 * line) - 10) * stride;
                char kind = "ppcrpcr".charAt(random.nextInt(line % 4 == 0 ? 2 : 7));
                if (kind == 'p') map.put(key, true);
                if (kind == 'c') map.computeIfAbsent(key, absent -> true);
                if (kind == 'r') map.remove(key);
                calls.add("" + kind + key);
            }
            System.out.println(calls + " = " + map.keySet());
        }
    }
}
