// Stands in for the parts of Unity that the manual's driver uses, and calls it in Unity's order.

using System;
using System.Collections.Generic;
using System.Reflection;
using Playproof;
using UnityEngine;

namespace UnityEngine
{
    public enum LogType { Error, Assert, Warning, Log, Exception }

    public enum RuntimeInitializeLoadType { AfterSceneLoad, BeforeSceneLoad }

    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) => When = when;

        public RuntimeInitializeLoadType When { get; }
    }

    public class MonoBehaviour
    {
        public static void DontDestroyOnLoad(GameObject it) => it.IsKept = true;

        public void Call(string name) =>
            GetType().GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance)?.Invoke(this, null);
    }

    public class GameObject
    {
        public static readonly List<GameObject> All = new List<GameObject>();

        public GameObject(string name) => All.Add(this);

        public bool IsKept { get; set; }

        public MonoBehaviour Script { get; private set; }

        public void AddComponent<T>() where T : MonoBehaviour, new() => (Script = new T()).Call("Awake");
    }

    public static class Time
    {
        public static float captureDeltaTime;
    }

    public static class Application
    {
        public static bool runInBackground, isEditor, hasQuit;
        public static Action<string, string, LogType> logMessageReceivedThreaded;

        public static void Quit(int status) => hasQuit = true;
    }
}

class MyAdapter : IGame
{
    static int frame;
    int readyAt;

    static void Main(string[] args)
    {
        Initialize(RuntimeInitializeLoadType.BeforeSceneLoad);
        if (args[0] == "faulty") Application.logMessageReceivedThreaded?.Invoke("thrown in Awake", "", LogType.Exception);
        Initialize(RuntimeInitializeLoadType.AfterSceneLoad);
        for (; !Application.hasQuit && (args[0] != "idle" || frame < 100); frame++)
        {
            foreach (GameObject it in GameObject.All.ToArray()) it.Script.Call("Update");
        }
        foreach (GameObject it in GameObject.All) it.Script.Call("OnDestroy");
    }

    static void Initialize(RuntimeInitializeLoadType when)
    {
        foreach (MethodInfo it in typeof(PlayproofDriver).GetMethods(BindingFlags.NonPublic | BindingFlags.Static))
        {
            if (it.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()?.When == when) it.Invoke(null, null);
        }
    }

    public object Describe() => new { name = "unity", agents = new[] { "p1" } };

    // It loads the scene again.
    public void Reset(ulong seed) => GameObject.All.RemoveAll(it => !it.IsKept);

    public void Step(IReadOnlyDictionary<string, Command> commands) => readyAt = frame + 1;

    public object Observe() => frame < readyAt ? null : new { over = false };
}
