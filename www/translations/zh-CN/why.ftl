# 用文字描述查询的一步。clause- 开头的消息是 why- 句子的组成部分。译文由模型撰写（model-written）。

between-sentences = {""}
between-items = ，
between-alternatives = {" 或 "}
where = { $operator }，子任务 { $subtask }
where-receives = { $place }，收到 { $input }
whole-table = 整张表
only-the-key = 键本身

clause-change = { $name } 从 { $old } 变为 { $new }
clause-result-changes = 结果发生了变化
clause-sends = 发出 { $rows }
clause-sends-many = 发出 { $rows }，以及另外 { $count } 行
clause-sends-nothing = 不发出任何消息
clause-sends-pair = 先撤回 { $old }，再发出 { $new }
clause-sends-upsert = 发出 { $new }（sink 按主键覆盖，不需要 -U）

why-start = 还没有读取任何数据。点击“单步”送入第一行，或点击“播放”观看全过程。
why-no-rows = 输入中没有数据。添加几行，看看查询如何处理它们。
why-end = 运行到此结束。
why-more = 同一步中还处理了另外 { $count } 个键。
why-quiet = 子任务 { $subtask } 得知时间已推进或输入已结束，但没有需要发出的内容。
why-read = 数据源读入第 { $number } 行：{ $input }。
why-went-idle = 这个数据源在空闲超时内没有新数据，于是声明自己空闲，不再拖住 watermark。
why-read-table = 数据源读入 { $table } 的第 { $number } 行：{ $input }。
why-computed = 子任务 { $subtask } 计算 { $input } 的各列，然后{ $sends }。
why-filtered = { $input } 不满足 { $detail } 中的条件，被过滤掉。
why-old-row-dropped = 下游不需要旧行，因此 { $input } 被丢弃。
why-suppressed = 撤回已关闭，{ $input } 被丢弃，旧行在下游仍被计入。
why-first = 子任务 { $subtask } 还没有 { $key } 的状态，于是记下 { $after }，并{ $sends }。
why-updated = 对于 { $key }，{ $change }，所以子任务 { $subtask } { $sends }。
why-updated-by-retraction = 这条撤回从 { $key } 中减去一行：{ $change }，所以子任务 { $subtask } { $sends }。
why-unchanged = 对于 { $key }，结果仍是 { $after }，所以子任务 { $subtask } 不发出任何消息。
why-repeated = 对于 { $key }，结果仍是 { $after }。但由于设置了状态 TTL，为避免下游状态过期，子任务 { $subtask } 仍然{ $sends }。
why-emptied = { $key } 的最后一行被撤回，所以子任务 { $subtask } 清除它的状态，并{ $sends }。
why-nothing-to-retract = 子任务 { $subtask } 没有 { $key } 的状态，没有可撤回的内容，这条撤回被忽略。
why-expired = { $key } 的状态（{ $before }）已超过 TTL，被直接遗忘，不会发出撤回。
why-replaced = 对于 { $key }，按 { $detail } 排序新行排在最前，取代了原先保留的行，所以子任务 { $subtask } { $sends }。
why-tie-replaced = 对于 { $key }，新行与保留的行在 { $detail } 上并列。这里后到者胜出，所以子任务 { $subtask } { $sends }。
why-outranked = 对于 { $key }，按 { $detail } 排序，保留的行（{ $before }）仍排在最前，新行被丢弃。
why-tie-outranked = 对于 { $key }，新行与保留的行（{ $before }）在 { $detail } 上并列。这里先到者保留，所以不发出任何消息。
why-held = 这是 { $key } 目前最早的一行。更早的行仍可能到来，所以子任务 { $subtask } 先保留它，等水位线越过后再发出。
why-released = 水位线已越过为 { $key } 保留的行，结果不会再变，于是子任务 { $subtask } { $sends }。
why-late = { $input } 落后于水位线，属于迟到数据，被子任务 { $subtask } 丢弃，永远不会计入结果。
why-buffered = { $input } 进入子任务 { $subtask } 的 mini-batch 等待，这一批结束前不会发出任何消息。
why-batch-ends = 加入 { $input } 后，这一批结束。
why-accumulated = 子任务 { $subtask } 把这一行累加到 { $key }，得到 { $after }。结果要等输入结束才发出。
why-partial = 子任务 { $subtask } 把这一批中 { $key } 的所有行合并后{ $sends }。
why-finished = 输入已结束，{ $key } 的结果不会再变，于是子任务 { $subtask } { $sends }。
why-written = Sink 收到 { $input }。
why-no-such-row = 子任务 { $subtask } 在 { $key } 下没有保存这一行，没有可撤回的内容，这条撤回被忽略。
why-collected = 子任务 { $subtask } 把这一行收集到 { $key } 下。结果要等输入结束才发出。

why-matched = { $other }侧在 { $key } 下存有匹配的行，所以子任务 { $subtask } { $sends }。这一行也会存入{ $side }侧，等待以后的匹配。
why-unmatched = { $other }侧还没有与 { $key } 的这一行匹配的行。匹配以后仍可能到来，所以子任务 { $subtask } 把它存入{ $side }侧，暂不发出任何消息。
why-null-key = 关联键是 NULL，它不等于任何值，所以这一行永远不会匹配。子任务 { $subtask } 仍会保存它，并且{ $sends }。
why-padded = { $other }侧还没有与 { $key } 的这一行匹配的行，而外连接不能一直等下去。子任务 { $subtask } 保存它，用 NULL 补齐后{ $sends }。
why-padding-replaced = { $other }侧 { $key } 的行此前用 NULL 补齐发出，现在有了第一个匹配，原来的结果不再成立，所以子任务 { $subtask } { $sends }。
why-matches-retracted = 这一行从 { $key } 的{ $side }侧移除，它参与的每个关联结果也必须撤回，所以子任务 { $subtask } { $sends }。
why-padding-restored = { $other }侧 { $key } 的行失去了最后一个匹配，只能重新用 NULL 补齐，所以子任务 { $subtask } { $sends }。
why-unmatched-retracted = 这一行从 { $key } 的{ $side }侧移除。它没有任何匹配，所以子任务 { $subtask } { $sends }。
why-folded = { $input } 抵消或取代了 mini-batch 中等待的一行，那一行不会再参与关联。

why-enters-top = 这一行进入 { $key } 的前 N 名（{ $detail }），排在它后面的行依次后移。子任务 { $subtask } { $sends }。
why-outside-top = 这一行排在 { $key } 的前 N 名（{ $detail }）之外。排在前面的行不会被撤回、给它腾出位置，所以不发出任何消息。
why-in-reserve = 这一行排在 { $key } 的前 N 名（{ $detail }）之外，所以不发出任何消息。但排在前面的行可能被撤回，因此子任务 { $subtask } 仍保存它。
why-moves-in-top = 这是 { $key } 前 N 名（{ $detail }）中某一行的新版本。它重新排位，所以子任务 { $subtask } { $sends }。
why-leaves-top = 被撤回的行原在 { $key } 的前 N 名中，排在它后面的行依次前移。子任务 { $subtask } { $sends }。
why-reserve-retracted = 被撤回的行排在 { $key } 的前 N 名之外，所以子任务 { $subtask } 只是删掉它，不发出任何消息。
why-retraction-missed = 子任务 { $subtask } 在 { $key } 的排名中找不到这一行，这条撤回被忽略。

why-newest-for-key = 物化算子把这一行加入主键 { $key } 的历史。Sink 应显示最新的一行，所以它{ $sends }。
why-older-retracted = 被撤回的不是 { $key } 历史中最新的一行。物化算子只把它划掉，不发出任何消息，较新的行因此留在 sink 中。
why-previous-restored = 被撤回的正是 sink 为 { $key } 显示的那一行。物化算子退回到剩下的最新一行，并{ $sends }。
why-history-emptied = { $key } 的历史中仅有的一行被撤回，所以物化算子{ $sends }。
why-awaits-watermark = { $key } 的其他变更可能还在别的路径上，所以物化算子先保留这条变更，等水位线推进。
why-compacted = 水位线已推进，物化算子合并 { $key } 的各条变更，然后{ $sends }。
why-conflict-ignored = 有多行争用主键 { $key }。ON CONFLICT DO NOTHING 保留最先到的一行，所以物化算子{ $sends }。

dealt-to = 按 { $rule }，这 { $count } 行被发往子任务 { $subtasks }。
on-branch = 分支 { $number }：{ $sentence }
goes-to = 按 { $columns } 哈希，它被发往子任务 { $subtask }。
both-go-to = 按 { $columns } 哈希，两行都发往子任务 { $subtask }。
they-part = 两行的 { $columns } 不同，因此分别发往子任务 { $first } 和 { $second }。
