"""Ordinary contracts about str and bytes, each of which is proved."""

import string


#@ ensures result.startswith(prefix) and result.endswith(name) and name in result
def qualified(prefix: str, name: str) -> str:
    return prefix + "." + name


#@ ensures name.startswith("test_") ==> "test_" + result == name
#@ ensures not name.startswith("test_") ==> result == name
def without_prefix(name: str) -> str:
    return name.removeprefix("test_")


#@ ensures "." not in result and name.endswith(result)
def extension(name: str) -> str:
    return name.rpartition(".")[2]


#@ ensures "/" not in result and path.endswith(result)
def basename(path: str) -> str:
    return path[path.rfind("/") + 1 :]


#@ ensures "#" not in result and line.startswith(result)
def uncommented(line: str) -> str:
    return line.split("#", 1)[0]


#@ ensures "://" not in result and url.startswith(result)
def scheme(url: str) -> str:
    return url.partition("://")[0]


#@ requires "@" in address
#@ ensures result[0] + "@" + result[1] == address and "@" not in result[1]
def mailbox(address: str) -> tuple[str, str]:
    user, host = address.rsplit("@", 1)
    return user, host


#@ requires pair.count("=") == 1
#@ ensures result[0] + "=" + result[1] == pair
def key_value(pair: str) -> tuple[str, str]:
    key, value = pair.split("=")
    return key, value


#@ ensures len(result) == row.count(",") + 1
#@ ensures forall cell in result :: "," not in cell
def cells(row: str) -> list[str]:
    return row.split(",")


#@ requires len(parts) > 0 and forall p in parts :: "/" not in p
#@ ensures result == parts
def join_then_split(parts: list[str]) -> list[str]:
    return "/".join(parts).split("/")


#@ ensures forall word in result :: len(word) > 0 and " " not in word
def words(text: str) -> list[str]:
    return text.split()


#@ ensures len(result) == len(text.split())
def initials(text: str) -> str:
    return "".join(word[0] for word in text.split())


#@ ensures "\n" not in result and "\t" not in result
def one_line(text: str) -> str:
    return " ".join(text.split())


#@ ensures forall line in result :: "\n" not in line
def lines(text: str) -> list[str]:
    return text.splitlines()


#@ ensures result == -1 <==> needle not in text
#@ ensures result >= 0 ==> text[result : result + len(needle)] == needle
def located(text: str, needle: str) -> int:
    return text.find(needle)


#@ ensures raised("ValueError") <==> ":" not in text
#@ ensures text[result] == ":" and ":" not in text[:result]
def colon(text: str) -> int:
    return text.index(":")


#@ ensures not result.endswith("/") and url.startswith(result)
def without_slashes(url: str) -> str:
    return url.rstrip("/")


#@ ensures result == text.strip()
def stripped_twice(text: str) -> str:
    return text.strip().strip()


#@ ensures result <==> text == "" or text.isspace()
def is_blank(text: str) -> bool:
    return not text.strip()


#@ ensures "<" not in result and len(result) >= len(text)
def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;")


#@ ensures len(result) == len(text) - text.count(" ") and " " not in result
def squeezed(text: str) -> str:
    return text.replace(" ", "")


#@ ensures "--" not in result and len(result) <= len(name)
def collapsed(name: str) -> str:
    value = name
    while "--" in value:
        #@ invariant len(value) <= len(name)
        #@ decreases len(value)
        value = value.replace("--", "-")
    return value


#@ requires 0 <= width <= 200
#@ ensures len(result) == max(width, len(text)) and result.endswith(text)
def right(text: str, width: int) -> str:
    return text.rjust(width, ".")


#@ ensures len(result) >= 10 and text in result
def centred(text: str) -> str:
    return text.center(10)


#@ requires code.isdigit() and len(code) <= 5
#@ ensures len(result) == 5 and result.isdigit()
def zip_code(code: str) -> str:
    return code.zfill(5)


#@ ensures result == text.lower()
def lowered_twice(text: str) -> str:
    return text.lower().lower()


#@ requires text.isascii() and text.isalpha()
#@ ensures result.isupper() and result.lower() == text.lower()
def shouted(text: str) -> str:
    return text.upper()


#@ ensures " " not in result and "A" not in result
def slug(title: str) -> str:
    return title.strip().replace(" ", "-").lower()


#@ ensures result == "" or result.isdigit()
#@ ensures len(result) <= len(phone)
def digits_only(phone: str) -> str:
    return "".join(c for c in phone if c.isdigit())


#@ requires len(c) == 1 and c in string.ascii_lowercase
#@ ensures len(result) == 1 and "a" <= result <= "z"
def rotated(c: str, key: int) -> str:
    return chr((ord(c) - ord("a") + key) % 26 + ord("a"))


#@ ensures result == text
def through_characters(text: str) -> str:
    return "".join(list(text))


#@ ensures result ==> " " not in name and not name[0].isdigit()
def is_name(name: str) -> bool:
    return name.isalpha()


#@ ensures result ==> len(url) >= 7 and ":" in url
def is_web(url: str) -> bool:
    return url.startswith(("http://", "https://"))


#@ requires text.isascii()
#@ ensures result == text
def through_ascii(text: str) -> str:
    return text.encode("ascii").decode()


#@ ensures raised("UnicodeEncodeError") <==> not text.isascii()
#@ ensures len(result) == len(text)
def as_ascii(text: str) -> bytes:
    return text.encode("ascii")


#@ ensures result == data
def through_latin_1(data: bytes) -> bytes:
    return data.decode("latin-1").encode("latin-1")


#@ ensures len(result) == 2 * len(data)
def hexed(data: bytes) -> str:
    return data.hex()


#@ ensures result == data
def through_hex(data: bytes) -> bytes:
    return bytes.fromhex(data.hex())


#@ ensures b"\0" not in result and data.startswith(result)
def c_string(data: bytes) -> bytes:
    return data.split(b"\0")[0]


#@ ensures raised("ValueError") <==> '"' in tag
#@ ensures result.endswith(tag + '"') and result.startswith("W/") == weak
def quoted(tag: str, weak: bool) -> str:
    if '"' in tag:
        raise ValueError(f"invalid tag {tag!r}")
    return f'W/"{tag}"' if weak else f'"{tag}"'


#@ ensures result == (tag, weak)
def unquoted(tag: str, weak: bool) -> tuple[str, bool]:
    text = (f'W/"{tag}"' if weak else f'"{tag}"').strip()
    marked = text.startswith(("W/", "w/"))
    if marked:
        text = text[2:]
    if text[:1] == text[-1:] == '"':
        text = text[1:-1]
    return text, marked


#@ ensures raised("UnicodeEncodeError") <==> any(0xD800 <= ord(c) <= 0xDFFF for c in text)
#@ ensures result == text
def through_utf_8(text: str) -> str:
    return text.encode().decode()


#@ ensures not raised("UnicodeDecodeError") ==> result == data
def back_to_utf_8(data: bytes) -> bytes:
    return data.decode().encode()


#@ ensures "  " not in result and not result.startswith(" ")
def single_spaced(text: str) -> str:
    return " ".join(text.split())
