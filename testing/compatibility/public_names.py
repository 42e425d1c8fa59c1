"""The names that scripts, state files and C++ programs rely on: those listed, and those that exist."""

import configparser
import textwrap
from pathlib import Path

import harness
import pipelines
from paraview import servermanager

LIST = Path(__file__).with_name("public_names.ini")


def listed():
    sections = configparser.ConfigParser()
    sections.optionxform = str
    sections.read_string(LIST.read_text())
    return {
        owner: {kind: {name.strip() for name in text.split(",")} for kind, text in sections[owner].items()}
        for owner in sections.sections()
    }


def write(owners):
    lines = ["# Kinema's public names. Add to them with record.py, and never take one away."]
    for owner, kinds in sorted(owners.items()):
        lines += ["", f"[{owner}]"]
        for kind, names in sorted(kinds.items()):
            text = ", ".join(name.replace(" ", "\0") for name in sorted(names))
            wrapped = textwrap.fill(f"{kind}: {text}", 110, subsequent_indent="  ", break_on_hyphens=False)
            lines.append(wrapped.replace("\0", " "))
    LIST.write_text("\n".join(lines) + "\n")


def names_of(source):
    proxy = source.SMProxy
    kinds = {"proxy": {f"{proxy.GetXMLGroup()}/{proxy.GetXMLName()}"}, "class": {proxy.GetVTKClassName()}}
    kinds["properties"] = set()
    properties = servermanager.PropertyIterator(source)
    for _ in properties:
        name, stored = properties.GetKey(), properties.GetProperty()
        if stored.GetIsInternal() and stored.GetPanelVisibility() == "never":
            continue
        # State files use the XML name, and scripts the label.
        assert servermanager._make_name_valid(stored.GetXMLLabel()) == name, name
        kinds["properties"].add(name)
        if domain := stored.FindDomain("vtkSMEnumerationDomain"):
            entries = range(domain.GetNumberOfEntries())
            kinds[name] = {f"{domain.GetEntryText(n)} = {domain.GetEntryValue(n)}" for n in entries}
    kinds["ports"] = set()
    for port in range(proxy.GetNumberOfOutputPorts()):
        kinds["ports"].add(f"{proxy.GetOutputPortName(port)} = {port}")
        data = harness.result(source, port=port)
        places = {"point": data.GetPointData(), "cell": data.GetCellData(), "field": data.GetFieldData()}
        for place, arrays in places.items():
            kinds[f"port {port} {place} arrays"] = set(
                map(arrays.GetArrayName, range(arrays.GetNumberOfArrays()))
            )
    return {kind: names for kind, names in kinds.items() if names}


def of_proxies():
    owners = {name: names_of(pipelines.build(name)) for name in pipelines.BUILDERS if "-" not in name}
    # These arrays are written only on request.
    for name in "AdvectParticles-physics", "NBody-mergers":
        for kind, names in names_of(pipelines.BUILDERS[name]()).items():
            owners[name.split("-")[0]].setdefault(kind, set()).update(names)
    return owners


def of_classes(with_inherited):
    """Through their Python wrapping, which has every public method."""
    import kinema

    owners = {}
    for name in (name for name in dir(kinema) if name.startswith("vtkKinema") and name[-6:] != "Python"):
        if not isinstance(wrapped := getattr(kinema, name), type):
            continue
        members = {member: getattr(wrapped, member) for member in dir(wrapped) if member[0].isupper()}
        own = {
            member: value
            for member, value in members.items()
            if with_inherited or not hasattr(wrapped.__base__, member)
        }
        kinds = {
            "base": {base.__name__ for base in wrapped.__mro__[1 : None if with_inherited else 2]},
            "methods": {
                member for member, value in own.items() if callable(value) and type(value) is not type
            },
            "constants": {
                f"{member} = {int(value)}" for member, value in own.items() if isinstance(value, int)
            },
        }
        owners[name] = {kind: names for kind, names in kinds.items() if names}
    return owners
