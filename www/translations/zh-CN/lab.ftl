# 三个小实验。译文由模型撰写（model-written）。

cause-lab-out-of-range = 必须在 { $least } 到 { $most } 之间，不能是 { $value }
cause-leaves-before-joining = 第 { $number } 个订阅者还没订阅就退订了
cause-not-a-whole-number = “{ $text }”不是整数
cause-value-count = 请给出 1 到 { $most } 个数，现在有 { $count } 个
cause-result-type = 结果的类型是 { $found }，而这里需要 { $wanted }
cause-only-on-the-page = 这个场景是一个小实验，其中没有 Flink 作业；请在网页上打开它
