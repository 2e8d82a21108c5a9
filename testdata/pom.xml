<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.ggtrail</groupId>
    <artifactId>ggtrail</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>testdata</artifactId>
  <description>Generates the lab trail and its exceptions</description>

  <dependencies>
    <dependency>
      <groupId>io.ggtrail</groupId>
      <artifactId>trail-format</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
