# Model-written. What can be wrong with a lesson file; the English is beside each cause, in src/lesson/mod.rs.

cause-lesson-syntax = 这不是合法的 TOML：{ $detail }
cause-newer-lesson = 这节课的格式版本是 { $version }，而当前 skewlab 最高只能读取版本 { $known }；请使用更新的 skewlab
cause-lesson-field-missing = 这里缺少 `{ $field }`
cause-lesson-field-unknown = 这里不能写 `{ $field }`；可用的字段有 { $known }
cause-lesson-field-shape = `{ $field }` 的写法应类似 { $example }
cause-beat-id-taken = 已有另一个小节使用 id `{ $id }`
cause-no-such-beat = 没有 id 为 `{ $id }` 的小节
cause-no-such-part = 没有任何页面含有可供 `{ $field }` 使用的部件 `{ $part }`
cause-mark-unclosed = 文字中的 `{ $mark }` 没有闭合
cause-formula-syntax = 公式 `{ $formula }` 从第 { $column } 个字符起无法解析
cause-formula-too-deep = 公式嵌套太深，或者某个事实的定义引用了它自己
cause-no-such-fact = 这种作业没有名为 `{ $name }`、带 { $arguments } 个参数的事实
cause-no-such-fact-field = 没有字段 `{ $field }`；可用的字段有 { $known }
cause-fact-mismatch = `{ $operation }` 不能用于 { $value }
cause-fact-unquotable = `{ $formula }` 在这里的值是 { $value }，无法写进句子
cause-never-reached = 查找了 { $steps } 步，`{ $formula }` 在任何一步都不成立
cause-no-key-to-select = 这次运行中没有 key `{ $key }`
cause-nothing-beside = 这个小节没有第二个运行；请给它加上 `beside`
cause-lesson-run-fails = 场景无法运行：{ $detail }
cause-attempt-runs = 这个 attempt 没有被拒绝；请改用 `change`
cause-answer-not-offered = 答案是 { $answer }，有 { $count } 个选项与它相符；必须恰好有一个
cause-goal-met-at-start = 读者还没动手，目标就已经达成了
cause-goal-unsolved = 给出的解法没有达成目标
cause-untranslated = 这段文字没有 `{ $language }`，暂用另一种语言代替
cause-quotes-differ = 两种语言引用的事实不一致
