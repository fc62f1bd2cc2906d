# The glossary, tables of charts, and what is said to screen readers.

glossary = Glossary
glossary-all = All terms
glossary-search = Search for a term, a class or an option
glossary-count = { $count ->
        [one] { $count } term
       *[other] { $count } terms
    }
glossary-unknown = The glossary has no entry "{ $term }".
glossary-in-flink = In Flink
glossary-in-rxjava = In RxJava

table-form = Table
table-form-of = Table: { $title }
table-form-rows = Rows shown: { $shown } of { $all }
largest-key = Largest key
column-time = Time (ms)
column-busy = Subtask { $subtask }: busy %
first-rows = The file's first rows

next-record = Pick the next record
spoken-start = At the start. Nothing has been sent.
spoken-sent = Step { $step }: source subtask { $subtask } sends { $key }. On their way: { $count }.
spoken-counted = Step { $step }: subtask { $subtask } counts { $key }. On their way: { $count }.
spoken-lane = { $cure }: { $standing }.
