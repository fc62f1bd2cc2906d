import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;

/**
 * Usage: UPGRADES.json FOLDER. Takes a savepoint of an endless SQL job into FOLDER, and starts other jobs from it. Prints a
 * line of JSON for each of those: its execution plan, and its error if it did not start.
 */
public final class RestoreSql {
    public record Script(Map<String, String> settings, List<String> tables, String insert) {}

    public record Upgrade(Script before, List<Script> after) {}

    private static final ObjectMapper JSON = new ObjectMapper();

    public static void main(String[] args) throws Exception {
        String folder = Path.of(args[1]).toUri().toString();
        for (Upgrade upgrade : JSON.readValue(Path.of(args[0]).toFile(), Upgrade[].class)) {
            String savepoint = runToSavepoint(environment(upgrade.before, null), upgrade.before, folder);
            for (Script script : upgrade.after) {
                String explained = environment(script, null).explainSql(script.insert, ExplainDetail.JSON_EXECUTION_PLAN);
                var plan = JSON.readTree(explained.split("== Physical Execution Plan ==")[1]);
                String error = "";
                try {
                    runToSavepoint(environment(script, savepoint), script, folder);
                } catch (Exception failure) {
                    Throwable cause = failure;
                    while (cause.getCause() != null) cause = cause.getCause();
                    error = cause.toString();
                }
                System.out.println(JSON.writeValueAsString(Map.of("nodes", plan.get("nodes"), "error", error)));
            }
        }
        System.exit(0);
    }

    private static TableEnvironment environment(Script script, String savepoint) {
        var config = LocalCluster.config();
        script.settings.forEach(config::setString);
        if (savepoint != null) config.setString("execution.state-recovery.path", savepoint);
        var env = TableEnvironment.create(EnvironmentSettings.newInstance().withConfiguration(config).build());
        script.tables.forEach(env::executeSql);
        return env;
    }

    /** Flink takes a savepoint only once every subtask runs, so getting one also shows that the job has started. */
    private static String runToSavepoint(TableEnvironment env, Script script, String folder) throws Exception {
        JobClient job = env.executeSql(script.insert).getJobClient().orElseThrow();
        for (int tries = 1; ; tries++) {
            Thread.sleep(500);
            try {
                String savepoint = job.triggerSavepoint(folder, SavepointFormatType.CANONICAL).get();
                job.cancel().get();
                return savepoint;
            } catch (ExecutionException notYet) {
                if (tries == 120) throw notYet;
            }
        }
    }
}
