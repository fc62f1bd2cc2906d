# The user's own jobs, and undo.

undo = Undo
redo = Redo
my-jobs = My jobs
job-saved = Saved
job-unsaved = Not saved
jobs-none = No jobs yet. Change an example, a link or a lesson, and it is saved here as you type.
jobs-where = Jobs are kept in this browser only. To take one elsewhere, open it and use Share.
jobs-deleted = Deleted jobs ({ $count })
job-name = Name
job-action = { $action }: { $name }
job-rename = Rename
job-copy = Copy
job-delete = Delete
job-deleted = Deleted “{ $name }”
job-restore = Restore
job-erase = Delete for good
job-experiment = Experiment

## The names that new jobs get

job-my-keys = My keys
job-my-query = My query
job-my-skew = My skewed job
job-my-experiment = My experiment
job-from-link = Shared job
job-edited = { $name } (edited)
job-copy-of = { $name } (copy)
job-find-in = { $name } (find)
job-fixes-for = { $name } (fixes)
job-earlier = { $name } (earlier)
job-free-play = Free play: { $lesson }

banner-copied = “{ $job }” is open in another tab, or was changed there. It is left as it is, and your edit is saved as “{ $copy }”.
banner-not-stored = The browser is not keeping your work: its storage is full or blocked, so your changes last only until this page closes. Save a scenario file from Share, or make room by deleting jobs for good in My jobs.
banner-stored-elsewhere = Some saved work is damaged or from a newer skewlab, and cannot be opened here. It has been left as it is.
