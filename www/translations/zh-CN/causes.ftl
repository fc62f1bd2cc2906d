# Model-written. Each entry words one cause that the core declares with `causes!`; the English is beside the cause.

## Links and scenario files

cause-damaged-scenario = 这不是 skewlab 场景文件：{ $detail }
cause-damaged-link = 链接已损坏或不完整，请重新索取
cause-link-too-large = 这个链接解压后超过了 { $limit } 字节；请改为索取场景文件
cause-scenario-too-large = 它超过了 { $limit } 字节；请把数据行放进单独的文件
cause-newer-scenario = 它的格式版本是 { $version }，而当前 skewlab 最高只能读取版本 { $known }；请使用更新的 skewlab

## Partitioning

cause-parallelism-out-of-range = 取值必须在 1 到 { $most } 之间，现在是 { $value }
cause-too-few-key-groups = 并行度 { $parallelism } 至少需要同样多的键组，但最大并行度只有 { $max }
cause-forward-needs-equal-parallelism = forward 要求上下游并行度相同，现在是 { $senders } 和 { $receivers }；请改用 rescale 或 rebalance
cause-no-such-subtask = 对于 key { $key }，表达式的结果是 { $value }，但子任务编号只能是 0 到 { $last }
cause-not-a-sql-key = SQL 没有可供哈希的 { $data_type } 类型；请使用 STRING

## Operators

cause-null-event-time = 行 [{ $row }] 的事件时间 { $column } 为 NULL；Flink 会因此失败，请过滤或补全它
cause-null-in-sink = sink 的列 { $column } 是 NOT NULL，但行 [{ $row }] 在该列为 NULL；除非把 table.exec.sink.not-null-enforcer 设为 DROP，否则 Flink 作业会失败

## Input

cause-missing-file = 这个场景需要文件 { $name }；请打开它以继续
cause-file-changed = 它在打开之后被修改或移动过，请重新打开
cause-unreadable = 无法读取：{ $detail }
cause-empty-file = 文件是空的
cause-bad-cell = “{ $text }”不是有效的 { $data_type }
cause-empty-cell = 空单元格不是有效的 { $data_type }；若要把它读作 NULL，请加上 'csv.null-literal' = ''
cause-cell-count = 这一行有 { $found } 个单元格，应为 { $expected } 个
cause-open-quote = 这里的引号没有闭合
cause-row-too-long = 这一行超过了 { $limit } 字节；可能缺少换行符或闭合的引号
cause-too-many-columns = 列数超过了 { $limit }
cause-bad-json = 这不是 JSON 对象：{ $detail }
cause-bad-change = Debezium 变更需要取值为 c、r、u 或 d 的 "op"，以及相应的 "before" 和 "after"
cause-no-such-column = 没有列 { $name }；表头中的列有：{ $columns }
cause-bad-count = “{ $text }”不是非负整数，或者计数总和超过了 2^53
cause-unknown-key-type = { $name } 不是 key 的类型；请使用 STRING、BIGINT 等 SQL 类型名，或 UUID
cause-key-width = key 有 { $found } 列；它应当恰好有一列，来自文件时可以有多列
cause-out-of-range = 取值必须在 { $least } 到 { $most } 之间
cause-header-skipped = 这一行与列名相同，已作为表头跳过；Flink 会把它当作数据读取
cause-errors-ignored = 有 { $rows } 行未能完整读取，第一处在这里；'ignore-parse-errors' 允许忽略这些错误
cause-no-rows = 这张表还没有数据
cause-turn-of-no-table = 查询没有读取表 { $table }，已跳过轮到它的次序
cause-null-keys = 有 { $records } 条记录的 key 为 NULL，已单独计数，因为 DataStream 的 keyBy 遇到 NULL 会失败
cause-first-column-used = 没有指定 key 列，因此使用这一列：{ $column }

## Queries

cause-no-query = 脚本中没有查询；请添加 SELECT 或 INSERT INTO
cause-own-function = { $name } 是脚本自己的函数，skewlab 无法运行它的代码；请用 SQL 写出它的逻辑
cause-repeated-in-like = 这张表继承了另一张表的 { $part }，自己又声明了一遍；请在 LIKE 之后加上 EXCLUDING { $part } 或 OVERWRITING { $part }
cause-overwrite-on-stream = INSERT OVERWRITE 需要批模式；请加上 SET 'execution.runtime-mode' = 'batch'
cause-hint-without-table = STATE_TTL 指定了 { $table }，但这个 SELECT 没有读取这张表；表有别名时请写别名
cause-not-exportable = 含有 { $feature } 的脚本无法导出，因为 Flink 自带的连接器无法代替它
cause-exported-twice = { $table } 既被写入又被读取，或者以两种方式被读取，导出的脚本没有这样的表
cause-endless-sort = 流没有尽头，Flink 无法对它排序；请加上 LIMIT、按时间属性升序排序，或改用批模式
cause-order-by-outside-result = 这里的 ORDER BY 必须指向结果中的一列；写成序号时，或在 SELECT DISTINCT 之后，都是如此
cause-correlated-by-inequality = 带聚合的子查询只能在 WHERE 中用 = 比较外层查询的列
cause-not-a-grouping-key = GROUPING 的参数必须是 GROUP BY 中的列
cause-as-of-without-time = FOR SYSTEM_TIME AS OF 之后需要左侧的时间属性，例如 AS PROCTIME() 的列
cause-misplaced-as-of = FOR SYSTEM_TIME AS OF 只能跟在 JOIN 或 LEFT JOIN 右侧的表之后
cause-no-lookups = Flink 无法把 { $table } 当作维表查询；这需要 jdbc、hbase 或 paimon 之类的存储
cause-lookup-without-key = 维表关联需要一个等值条件，直接比较 { $table } 的某一列，且另一边的类型与它相同或更窄
cause-lookup-of-changes = { $table } 是维表，只接受行，不接受变更；请把每一行都设为 +I
cause-repeats-need-key = table.exec.source.cdc-events-duplicate 要求 { $table } 有 PRIMARY KEY
cause-undeclared-sink = 脚本没有声明 { $name }，所以 skewlab 假定它原样接收查询的行
cause-several-rows = 这个子查询应当只有一个值，却得到了多行，Flink 会使作业失败
cause-plan-too-large = 把视图和子查询全部展开后，这个查询太大，无法生成执行计划
cause-unknown-table = 没有名为 { $name } 的表或视图
cause-duplicate-table = 已经有名为 { $name } 的表或视图
cause-column-not-found = 没有列 { $name }；这里可用的列有：{ $columns }
cause-duplicate-column = 有多个列都叫 { $name }
cause-column-count = 给出了 { $given } 列，应为 { $expected } 列
cause-not-grouped = { $name } 不在 GROUP BY 中；请把它加入 GROUP BY，或对它做聚合，例如 LAST_VALUE({ $name })
cause-misplaced-aggregate = 这里不能使用 { $function }；请把它放到子查询的 SELECT 列表中
cause-aggregate-arguments = { $function } 不接受参数 ({ $arguments })
cause-two-argument-last-value = LAST_VALUE 只接受一个参数，并且按到达顺序取值；要按时间取最新值，请使用 ROW_NUMBER
cause-mixed-last-value = lastValue 需要 GROUP BY，而且同一查询中的聚合必须都是按同一时间列的 lastValue
cause-not-a-condition = 条件必须是 BOOLEAN，而这里是 { $data_type }
cause-mixed-values = VALUES 的这一列混用了 { $first } 和 { $second }
cause-row-number-without-order = ROW_NUMBER 需要 ORDER BY
cause-row-number-without-limit = ROW_NUMBER 需要一个以常量为名次上限的过滤条件（如 WHERE rn <= 3），且不能对名次附加其他条件
cause-constant-order = 这个 ORDER BY 在每一行的值都相同，Flink 会拒绝
cause-no-such-rank = 没有名次满足这个条件；名次从 1 开始
cause-rank-by-wall-clock = 按 PROCTIME() 排名要求输入只有追加，且 DESC 只能保留一行；请改为按某一列排序
cause-join-without-condition = 这个 JOIN 需要 ON 或 USING
cause-not-a-time-attribute = { $column } 不是时间属性；请在它的表里为它声明 WATERMARK FOR，或使用 AS PROCTIME() 列。表达式、普通 JOIN 和不带窗口的 GROUP BY 都会把时间属性变成普通列
cause-window-arguments = 这个窗口应写作 { $form }
cause-window-length = 窗口长度必须是以天、小时、分钟或秒为单位的正 INTERVAL
cause-uneven-window = 这里窗口大小必须是滑动步长的整数倍
cause-no-such-group-window = { $call } 需要 GROUP BY 中有参数完全相同的窗口
cause-window-cannot-fire-early = 只有旧写法 GROUP BY TUMBLE(..) 和 HOP(..) 能提前或延迟触发；请改用 CUMULATE 或旧写法
cause-cannot-merge = { $call } 无法合并，而 HOP、CUMULATE 和 SESSION 窗口需要合并
cause-session-key-differs = SESSION 上的聚合必须按 window_start、window_end 以及 PARTITION BY 的全部列分组，不能多也不能少
cause-windows-differ = 窗口 JOIN 两侧的窗口必须相同
cause-needs-event-time = Flink 只能按事件时间运行 { $operator }
cause-needs-inserts = { $operator } 只接受插入，而它的输入带有更新
cause-several-over-windows = 同一个 SELECT 中的所有 OVER 必须使用相同的窗口；请把其余的放进子查询
cause-over-frame = OVER 必须按一个时间属性升序排序，且范围必须止于 CURRENT ROW
cause-lead-on-stream = 流无法向后看，所以 Flink 在流上不支持 LEAD；请使用 LAG
cause-not-versioned = 按事件时间的 FOR SYSTEM_TIME AS OF 需要版本表：带 WATERMARK 和主键的表，或保留每个键最后一行的视图。JOIN 必须用 = 比较该键的全部列
cause-no-such-partition = 主题有 1 到 { $limit } 个分区，从 0 开始编号，而 { $table } 的主题没有分区 { $partition }
cause-window-loses-rows = 在这个时区，Flink 2.3 会在错误的时刻刷出窗口的数据，没有 checkpoint 时会丢掉尚未刷出的部分；请 SET 'execution.checkpointing.interval'，或改用 GROUP BY TUMBLE(..)
cause-topic-of-no-table = 没有查询读取名为 { $table } 的表，所以它的分区设置不起作用
cause-duplicate-alias = 这里有两张表都叫 { $name }；请用 AS 给其中一张另起名字
cause-mixed-union = 这个 UNION 的 { $column } 列混用了 { $first } 和 { $second }
cause-offset-misses-retractions = Top-N 跳过前几名时，Flink 2.3 会漏掉部分撤回，过期的行可能残留；请把名次也选出来
cause-top-one-misses-updates = 第一名的行更新后若排序值不变，Flink 2.3 会漏掉这次更新，其他列可能是旧值
cause-key-counted-per-bucket = Flink 2.3 会按另一个聚合的每个桶各算一次 { $call } 再相加；请把它放在列表最前面
cause-variance-in-phases = 输入有更新时，Flink 2.3 的两阶段聚合会算错方差和标准差；请把 table.optimizer.agg-phase-strategy 设为 ONE_PHASE
cause-compares-only-what-is-read = Flink 2.3 在这里只比较之后选出的列和表达式，因此其他地方不同的行也算作相同
cause-never-true = 没有任何行能满足这个条件，因此 Flink 不会为它读取数据
cause-watermark-type = watermark 及其列必须是 TIMESTAMP(3) 或更低精度，而这里是 { $data_type }
cause-unknown-sql-type = { $name } 不是 skewlab 认识的 SQL 类型
cause-unsupported-option = 不支持选项 { $key }，而它可能改变结果
cause-option-value = { $key } 不能是 '{ $value }'；可用的值例如 { $example }
cause-missing-option = 还必须设置 { $key }
cause-not-a-source = { $connector } 连接器只能用于写入
cause-updates-in-batch-mode = 批模式只能读取插入，而 { $table } 含有更新
cause-sink-type = sink 的列 { $column } 是 { $expected }，而查询给出的是 { $given }；请加上 CAST
cause-append-only-sink = 仅追加的 sink 不能接收 { $operator } 产生的更新；请改用撤回或 upsert sink
cause-not-a-sink = { $connector } 连接器只能读取，不能写入
cause-misspelt-connector = Flink 没有名为 '{ $connector }' 的连接器；是不是 '{ $meant }'？
cause-misspelt-option = 没有 '{ $key }' 这个选项；是不是 '{ $meant }'？
cause-no-such-option = { $connector } 连接器没有 '{ $key }' 选项
cause-upserts-need-key = 在这些选项下，{ $connector } 连接器按 upsert 方式工作，因此表需要 PRIMARY KEY
cause-key-on-append-only-topic = { $format } 格式的 { $connector } 表不能有 PRIMARY KEY；请去掉主键，或改用 upsert-{ $connector }
cause-scan-parallelism-needs-key = 带更新的 source 若单独设置并行度，就需要主键来对更新做 shuffle
cause-sink-key-differs = sink 的主键 ({ $primary_key }) 与查询的 upsert key ({ $upsert_key }) 不同；此时 Flink 要求在查询之后写上 ON CONFLICT DO DEDUPLICATE、DO NOTHING 或 DO ERROR。只有 Flink 2.3 有这个要求：SET 'table.exec.sink.require-on-conflict' = 'false' 可让作业按更早版本的方式运行
cause-conflict-without-upserts = ON CONFLICT 只适用于按键覆盖写入的 sink，而对这个查询来说，此 sink 并非如此
cause-conflict-needs-watermark = ON CONFLICT DO { $action } 需要等待水位线，而表 { $table } 没有定义 WATERMARK
cause-sink-parallelism-needs-key = 单独设置了并行度的 sink 需要主键，以便按主键分发这个查询的更新
cause-no-key-for-writers = keyBy 需要 sink 有主键，或查询有 upsert key
cause-idle-on-conflict = ON CONFLICT 在这里不起作用，因为 Flink 不会为这个 sink 添加物化算子
cause-primary-key-conflict = [{ $first }] 和 [{ $second }] 两行的主键都是 ({ $key })，而 ON CONFLICT 要求此时报错
cause-last-value-extension = lastValue 是 skewlab 的扩展，Flink 中没有；它按 ROW_NUMBER 的写法运行和导出
cause-harmless-option = { $key } 只关系到集群如何运行，因此不做模拟
cause-unknown-source = skewlab 不认识连接器 '{ $connector }'，假定它产生 { $kinds }
cause-unknown-sink = skewlab 不认识连接器 '{ $connector }'，假定它接受 { $kinds }
cause-upserts-without-key = 这个 upsert sink 没有主键，查询也没有 upsert key，因此 sink 无从知道一条更新替换的是哪一行
cause-unannounced-updates = Flink 2.3 会把这个 ROW_NUMBER 误判为仅追加：它只发送 +U 而不发送 -U，被替换的行仍会被计入；请只按一列 DESC 排序，或开启 mini-batch
cause-stale-extreme = Flink 2.3 在这里让 { $call } 忽略撤回，因此它可能保留已经不存在的值

## The advisor

cause-state-needs-key-by = 使用 keyed state 的作业需要 keyBy
cause-nothing-to-simulate = 没有可供模拟的记录
cause-foreign-key-group = 子任务 { $subtask } 拥有键组 { $first } 到 { $last }，却收到了 { $key_group }，因为 key selector 在接收端给出的 key 与发送端不同；请把盐值放进记录里

## The order of channels

cause-no-such-channel = 第 { $choice } 项选择未生效：此作业的数据交换 { $exchange } 没有从子任务 { $from } 到 { $to } 的通道
cause-nothing-to-read = 第 { $choice } 项选择未生效：运行到那一步时，它要读取的数据并不在那里
cause-waits-for-watermark = 输入仍未结束，还有行在等待 watermark；如果它停滞了，skewlab advise 会说明原因
cause-choice-after-end = 第 { $choice } 项选择未生效：运行在它之前就已结束
cause-race-needs-sql = 只有 SQL 作业才有批处理结果，可用来对照各种顺序
