using System.Collections.Generic;
using Playproof;

class Counter : IGame
{
    int count, target;

    static void Main() => Client.Serve(parameters => new Counter { target = parameters.Get("target", 10) });

    public object Describe() => new
    {
        name = "counter",
        agents = new[] { "player" },
        agent_fields = new { count = "int" },
        actions = new { add = new[] { new { name = "amount", type = "int", range = new[] { 1, 5 } } } },
    };

    public void Reset(ulong seed) => count = (int)(seed % 3);

    public void Step(IReadOnlyDictionary<string, Command> commands) =>
        count += commands.TryGetValue("player", out Command command) ? command.Arg<int>(0) : 0;

    public object Observe() =>
        new { over = count >= target, won = count >= target, agents = new { player = new { fields = new { count } } } };
}
