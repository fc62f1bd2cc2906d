# 用户自己的作业，以及撤销。译文由模型撰写（model-written）。

undo = 撤销
redo = 重做
my-jobs = 我的作业
job-saved = 已保存
job-unsaved = 未保存
jobs-none = 还没有作业。修改任何示例、链接或课程，它就会随时保存到这里。
jobs-where = 作业只保存在这个浏览器里。要带到别处，请打开它并使用“分享”。
jobs-deleted = 已删除的作业（{ $count }）
job-name = 名称
job-action = { $action }：{ $name }
job-rename = 重命名
job-copy = 复制
job-delete = 删除
job-deleted = 已删除“{ $name }”
job-restore = 恢复
job-erase = 永久删除
job-experiment = 实验

## 新作业的名称

job-my-keys = 我的 key
job-my-query = 我的查询
job-my-skew = 我的倾斜作业
job-my-experiment = 我的实验
job-from-link = 分享的作业
job-edited = { $name }（已修改）
job-copy-of = { $name }（副本）
job-find-in = { $name }（搜索结果）
job-fixes-for = { $name }（方案对比）
job-earlier = { $name }（较早）
job-free-play = 自由探索：{ $lesson }

banner-copied = “{ $job }”已在另一个标签页中打开或被修改。它保持原样，你的修改已另存为“{ $copy }”。
banner-not-stored = 浏览器没有保存你的工作：存储空间已满或被禁用，你的修改在本页关闭后就会丢失。请在“分享”中保存场景文件，或在“我的作业”中永久删除一些作业以腾出空间。
banner-stored-elsewhere = 部分已保存的内容已损坏，或来自更新版本的 skewlab，无法在这里打开。它们已原样保留。
