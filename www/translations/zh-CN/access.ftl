# 术语表、图表的表格形式，以及读给屏幕阅读器的文字。译文由模型撰写（model-written）。

glossary = 术语表
glossary-all = 全部术语
glossary-search = 搜索术语、类名或配置项
glossary-count = { $count } 个术语
glossary-unknown = 术语表中没有“{ $term }”这一条。
glossary-in-flink = Flink 中
glossary-in-rxjava = RxJava 中

table-form = 表格
table-form-of = 表格：{ $title }
table-form-rows = 已显示 { $shown } 行，共 { $all } 行
largest-key = 最大的键
column-time = 时间（毫秒）
column-busy = 子任务 { $subtask }：繁忙 %
first-rows = 文件的前几行

next-record = 选中下一条记录
spoken-start = 位于起点，还没有发出任何记录。
spoken-sent = 第 { $step } 步：数据源子任务 { $subtask } 发出 { $key }。途中有 { $count } 条记录。
spoken-counted = 第 { $step } 步：子任务 { $subtask } 对 { $key } 计数。途中有 { $count } 条记录。
spoken-lane = { $cure }：{ $standing }。
