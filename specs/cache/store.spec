% What a store must look like from outside: a Get gives what was last Put under its key.
%
% library

MODULE Store [Key, Value] EXPORT Get, Put =

VAR contents: Key -> Value := {}

FUNC Get(key) -> Value RAISES missing = contents!key => RET contents(key) [*] RAISE missing

APROC Put(key, value) = contents(key) := value

END Store
