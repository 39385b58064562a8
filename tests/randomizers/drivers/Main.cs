// Prints the transcript that engines.py describes. Cases.cs calls Run once for each export.
using System;
using System.Reflection;
using System.Text;

public static partial class Driver
{
    static readonly StringBuilder Said = new StringBuilder();

    public static void Main()
    {
        Cases();
        byte[] bytes = new UTF8Encoding(false).GetBytes(Said.ToString());
        Console.OpenStandardOutput().Write(bytes, 0, bytes.Length);
    }

    static void Run<T>(
        bool tested, Func<long, long, string, T> make, Func<uint[], T> load, Func<T, uint[]> save,
        Func<T, int, int> draw, Func<T, object> item, uint[][] saves) where T : new()
    {
        Action<T, int> draws = (luck, count) =>
        {
            for (int at = 0; at < count; at++) Said.Append(draw(luck, at) + " ");
            Said.Append(string.Join(" ", save(Serialised(luck))) + " \n");
        };
        Said.Append(tested && !Allocates(new T(), draw) ? "1\n" : "0\n");
        T one = make(-5, 76561197960287936, "cr\u00edt \ud83c\udfb2");
        draws(one, 10000);
        foreach (uint[] words in saves)
        {
            try { one = load(words); Said.Append("1 "); }
            catch (ArgumentException) { Said.Append("0 "); }
        }
        draws(one, 50);
        for (int at = 0; item != null && at < 40; at++) Said.Append("<" + item(one) + ">");
        Said.Append("\n");
    }

    static bool Allocates<T>(T luck, Func<T, int, int> draw)
    {
        for (int at = 0; at < 20; at++) draw(luck, at);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int at = 0; at < 1000; at++) draw(luck, at);
        return GC.GetAllocatedBytesForCurrentThread() != before;
    }

    // A copy of what Unity keeps: a [Serializable] class's public fields that can be written.
    static T Serialised<T>(T luck) where T : new()
    {
        T copy = new T();
        foreach (FieldInfo field in typeof(T).GetFields(BindingFlags.Public | BindingFlags.Instance))
        {
            bool plain = field.FieldType.IsPrimitive || field.FieldType == typeof(int[]);
            if (typeof(T).IsSerializable && plain && !field.IsInitOnly)
            {
                field.SetValue(copy, field.GetValue(luck));
            }
        }
        // System.Text.Json sees only properties.
        T again = new T();
        foreach (PropertyInfo property in typeof(T).GetProperties())
        {
            property.SetValue(again, property.GetValue(copy, null), null);
        }
        return again;
    }
}
